add_executable(gridlens-frame-bench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(gridlens-frame-bench PRIVATE gridlens_ui)
target_compile_definitions(gridlens-frame-bench PRIVATE FRAME_KERNEL="${CMAKE_CURRENT_SOURCE_DIR}/brighten.cu")
add_dependencies(gridlens-frame-bench gridlens-worker)
