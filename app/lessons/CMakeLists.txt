gridlens_library(lessons EXCEPT list_text.cpp USES gridlens_arguments gridlens_text)

add_executable(list-lesson-text EXCLUDE_FROM_ALL list_text.cpp)
target_link_libraries(list-lesson-text PRIVATE gridlens_lessons)
set_target_properties(list-lesson-text PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gridlens)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lessons ${PROJECT_BINARY_DIR}/share/gridlens/lessons SYMBOLIC)
