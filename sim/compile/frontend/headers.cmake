# Puts the headers that student code sees in share/gridlens/include: our CUDA headers, under clang/ the few of Clang's
# own that they and the system's libraries need, and under cccl/ NVIDIA's Thrust, CUB and libcu++.
set(header_folder ${PROJECT_BINARY_DIR}/share/gridlens/include)
set(header_copies)

# Copies the files that match the patterns, keeping their folders.
function(copy_headers from to)
  list(TRANSFORM ARGN PREPEND ${from}/)
  file(GLOB names LIST_DIRECTORIES false RELATIVE ${from} CONFIGURE_DEPENDS ${ARGN})
  foreach(name IN LISTS names)
    add_custom_command(OUTPUT ${to}/${name} DEPENDS ${from}/${name} COMMENT "Copying ${name}"
                       COMMAND ${CMAKE_COMMAND} -E copy ${from}/${name} ${to}/${name})
    list(APPEND header_copies ${to}/${name})
  endforeach()
  set(header_copies ${header_copies} PARENT_SCOPE)
endfunction()

find_path(CLANG_HEADER_DIR __clang_cuda_cmath.h PATHS ${LLVM_LIBRARY_DIRS}
          PATH_SUFFIXES clang/${LLVM_VERSION_MAJOR}/include NO_DEFAULT_PATH REQUIRED)
copy_headers(${PROJECT_SOURCE_DIR}/sim/headers ${header_folder} *.h */*.h */*.hpp)
file(GLOB_RECURSE adapters RELATIVE ${PROJECT_SOURCE_DIR}/sim/headers CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/sim/headers/cccl_adapters/*)
copy_headers(${PROJECT_SOURCE_DIR}/sim/headers ${header_folder} ${adapters})
copy_headers(${CLANG_HEADER_DIR} ${header_folder}/clang
             std*.h __std*.h float.h inttypes.h iso646.h limits.h tgmath.h cuda_wrappers/* cuda_wrappers/bits/*
             __clang_cuda_cmath.h __clang_cuda_complex_builtins.h __clang_cuda_math_forward_declares.h
             mmintrin.h xmmintrin.h emmintrin.h mm_malloc.h) # SSE2, which every x86-64 has and stb_image uses.

# Offline this makes nothing and still succeeds, so the next build tries again.
set(cccl_pin ${PROJECT_SOURCE_DIR}/packaging/cccl.txt)
add_custom_command(OUTPUT ${header_folder}/cccl/License.txt DEPENDS ${cccl_pin} COMMENT "Fetching CCCL"
                   COMMAND ${CMAKE_COMMAND} -DPIN=${cccl_pin} -DDESTINATION=${header_folder}/cccl
                           -P ${PROJECT_SOURCE_DIR}/packaging/fetch_cccl.cmake VERBATIM)
list(APPEND header_copies ${header_folder}/cccl/License.txt)

# Parts of cuda_runtime.h that programs include by name.
foreach(name builtin_types common_functions cuda_device_runtime_api cuda_profiler_api device_atomic_functions
             device_double_functions device_functions device_launch_parameters device_types driver_functions
             host_config math_functions sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics sm_32_atomic_functions
             sm_32_intrinsics sm_35_atomic_functions sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics
             channel_descriptor cuda_surface_types cuda_texture_types surface_functions surface_indirect_functions
             surface_types texture_fetch_functions texture_indirect_functions texture_types)
  file(CONFIGURE OUTPUT ${header_folder}/${name}.h CONTENT "#pragma once\n#include \"cuda_runtime.h\"\n")
endforeach()

add_custom_target(gridlens_headers DEPENDS ${header_copies})
