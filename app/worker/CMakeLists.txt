find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)

gridlens_sources(sources)
add_executable(gridlens-worker ${sources} ../stand_in/older_glibc.cpp)
target_include_directories(gridlens-worker SYSTEM PRIVATE ${SECCOMP_INCLUDE_DIR})
target_link_libraries(gridlens-worker PRIVATE gridlens_bare gridlens_cpu gridlens_cuda gridlens_frontend gridlens_guest gridlens_host
                      gridlens_instrument gridlens_protocol ${SECCOMP_LIBRARY} ${CMAKE_DL_LIBS})
foreach(function IN ITEMS system popen fork socket fopen fopen64 tmpfile) # See refusals.h.
  target_link_options(gridlens-worker PRIVATE LINKER:--export-dynamic-symbol=${function})
endforeach()
