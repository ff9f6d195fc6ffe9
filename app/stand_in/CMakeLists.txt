# The stand-ins for NVIDIA's driver that Numba and Mojo programs load. They run in those programs' processes, so they are
# never sanitized, and they carry their own C++ library, since a conda environment's may be older than the system's.
# A function listed under V2 or V3 also gets that version's name, whose arguments are the ones that ours takes.
function(gridlens_stand_in target name)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" "SOURCES;USES;V2;V3")
  add_library(${target} SHARED ${ARG_SOURCES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${GRIDLENS_WERROR}>:-Werror>)
  target_link_libraries(${target} PRIVATE ${ARG_USES})
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.1 CXX_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gridlens/stand-in
                        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
  foreach(version 2 3)
    foreach(function IN LISTS ARG_V${version})
      target_link_options(${target} PRIVATE LINKER:--defsym=${function}_v${version}=${function})
    endforeach()
  endforeach()
  install(TARGETS ${target} DESTINATION lib/gridlens/stand-in COMPONENT program)
endfunction()

gridlens_sources(sources EXCEPT nvml.cpp)
gridlens_stand_in(gridlens_stand_in cuda SOURCES ${sources} ${PROJECT_SOURCE_DIR}/sim/os/descriptor.cpp
  USES ${CMAKE_DL_LIBS}
  V2 cuGetProcAddress cuCtxCreate cuCtxDestroy cuCtxPopCurrent cuCtxPushCurrent cuDeviceGetUuid cuDeviceTotalMem
     cuDevicePrimaryCtxRelease cuEventDestroy cuEventElapsedTime cuMemAlloc cuMemAllocHost cuMemFree cuMemGetAddressRange
     cuMemGetInfo cuMemHostGetDevicePointer cuMemHostRegister cuMemcpyDtoD cuMemcpyDtoDAsync cuMemcpyDtoH
     cuMemcpyDtoHAsync cuMemcpyHtoD cuMemcpyHtoDAsync cuMemsetD8 cuMemsetD16 cuMemsetD32 cuMemsetD2D32 cuStreamDestroy
     cuStreamGetCaptureInfo)
gridlens_stand_in(gridlens_stand_in_nvml nvidia-ml SOURCES nvml.cpp USES gridlens_stand_in
  V2 nvmlInit nvmlDeviceGetCount nvmlDeviceGetHandleByIndex
  V3 nvmlDeviceGetPciInfo nvmlDeviceGetComputeRunningProcesses)
