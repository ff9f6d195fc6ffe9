gridlens_library(lessons SOURCES lessons.cpp USES gridlens_arguments)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gridlens)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lessons ${PROJECT_BINARY_DIR}/share/gridlens/lessons SYMBOLIC)
