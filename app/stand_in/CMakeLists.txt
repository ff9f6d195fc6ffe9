# The stand-in for NVIDIA's driver that Numba and Mojo programs load. It runs in their process, so it is never
# sanitized, and it carries its own C++ library, since a conda environment's may be older than the system's.
gridlens_sources(sources)
add_library(gridlens_stand_in SHARED ${sources} ${PROJECT_SOURCE_DIR}/sim/os/descriptor.cpp)
target_include_directories(gridlens_stand_in PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(gridlens_stand_in PRIVATE -Wall -Wextra $<$<BOOL:${GRIDLENS_WERROR}>:-Werror>)
target_link_libraries(gridlens_stand_in PRIVATE ${CMAKE_DL_LIBS})
target_link_options(gridlens_stand_in PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set(folder ${PROJECT_BINARY_DIR}/lib/gridlens/stand-in)
set_target_properties(gridlens_stand_in PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${folder})

# Later versions of these functions have the arguments that ours take.
foreach(name cuGetProcAddress cuCtxCreate cuCtxDestroy cuCtxPopCurrent cuCtxPushCurrent cuDeviceGetUuid cuDeviceTotalMem
             cuDevicePrimaryCtxRelease cuEventDestroy cuEventElapsedTime cuMemAlloc cuMemAllocHost cuMemFree
             cuMemGetAddressRange cuMemGetInfo cuMemHostGetDevicePointer cuMemHostRegister cuMemcpyDtoD
             cuMemcpyDtoDAsync cuMemcpyDtoH cuMemcpyDtoHAsync cuMemcpyHtoD cuMemcpyHtoDAsync cuMemsetD8 cuMemsetD16
             cuMemsetD32 cuMemsetD2D32 cuStreamDestroy cuStreamGetCaptureInfo nvmlInit nvmlDeviceGetCount
             nvmlDeviceGetHandleByIndex)
  target_link_options(gridlens_stand_in PRIVATE LINKER:--defsym=${name}_v2=${name})
endforeach()
foreach(name nvmlDeviceGetPciInfo nvmlDeviceGetComputeRunningProcesses)
  target_link_options(gridlens_stand_in PRIVATE LINKER:--defsym=${name}_v3=${name})
endforeach()

file(MAKE_DIRECTORY ${folder})
file(CREATE_LINK libcuda.so.1 ${folder}/libnvidia-ml.so.1 SYMBOLIC)
install(TARGETS gridlens_stand_in DESTINATION lib/gridlens/stand-in COMPONENT program)
install(FILES ${folder}/libnvidia-ml.so.1 DESTINATION lib/gridlens/stand-in COMPONENT program)
