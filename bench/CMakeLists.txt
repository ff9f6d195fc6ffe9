# Nothing here is built by default; `./run bench` asks for the target gridlens-bench.
add_custom_target(gridlens-bench)

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  add_executable(gridlens-bench-peer EXCLUDE_FROM_ALL peer.cpp)
  target_link_libraries(gridlens-bench-peer PRIVATE gridlens_options OpenCL::OpenCL)
  target_compile_options(gridlens-bench-peer PRIVATE -O2)
  add_dependencies(gridlens-bench gridlens-bench-peer)
endif()
