gridlens_library(protocol SOURCES protocol.cpp USES gridlens_format)

# AddressSanitizer would take over the user's malloc, crashes and mistakes, so a sanitized build borrows a worker.
if(GRIDLENS_WORKER)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_custom_target(gridlens-worker
    COMMAND ${CMAKE_COMMAND} -E create_symlink ${GRIDLENS_WORKER} ${PROJECT_BINARY_DIR}/bin/gridlens-worker
    DEPENDS ${GRIDLENS_WORKER})
  add_dependencies(gridlens-worker gridlens_headers)
  install(PROGRAMS ${GRIDLENS_WORKER} DESTINATION bin COMPONENT program)
  return()
endif()

find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)

add_executable(gridlens-worker main.cpp call_filter.cpp child.cpp crash.cpp last_words.cpp program_cache.cpp refusals.cpp sandbox.cpp)
target_include_directories(gridlens-worker SYSTEM PRIVATE ${SECCOMP_INCLUDE_DIR})
target_link_libraries(gridlens-worker PRIVATE gridlens_protocol gridlens_run gridlens_cuda ${SECCOMP_LIBRARY} ${CMAKE_DL_LIBS})
foreach(function IN ITEMS system popen fork socket fopen fopen64 tmpfile) # See refusals.h.
  target_link_options(gridlens-worker PRIVATE LINKER:--export-dynamic-symbol=${function})
endforeach()
