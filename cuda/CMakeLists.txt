# Only the toolkit's cuda.h is needed to build. The driver and libdevice are found when gridlens runs.
option(GRIDLENS_CUDA "Build the GPU device if the CUDA Toolkit is found" ON)
find_program(GRIDLENS_NVCC nvcc)
cmake_path(GET GRIDLENS_NVCC PARENT_PATH nvcc_folder)
find_path(GRIDLENS_CUDA_INCLUDE_DIR cuda.h
          HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH ${nvcc_folder}/.. ENV CONDA_PREFIX
          PATHS /usr/local/cuda /opt/cuda
          PATH_SUFFIXES include targets/x86_64-linux/include)

if(NOT GRIDLENS_CUDA OR NOT GRIDLENS_CUDA_INCLUDE_DIR)
  message(STATUS "Without the CUDA Toolkit: this build has the simulator alone")
  gridlens_library(cuda SOURCES no_toolkit.cpp USES gridlens_trace gridlens_words)
  return()
endif()

# The recorder is compiled when gridlens runs, by its own Clang, so its text is built in.
set(recorder_source "")
foreach(part sim/trace/element_at.h sim/device/hooks.h sim/device/rules.h cuda/recording.h cuda/recorder.cu)
  file(READ ${PROJECT_SOURCE_DIR}/${part} text)
  string(REGEX REPLACE "#(pragma once|include \"[^\n]*)" "" text "${text}")
  string(APPEND recorder_source "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${part})
endforeach()
configure_file(recorder_source.h.in generated/cuda/recorder_source.h @ONLY)

gridlens_library(cuda EXCEPT no_toolkit.cpp
                 USES gridlens_cpu gridlens_instrument gridlens_frontend gridlens_record ${CMAKE_DL_LIBS})
target_include_directories(gridlens_cuda SYSTEM PRIVATE ${GRIDLENS_CUDA_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(compile_for_gpu.cpp lower_for_gpu.cpp PROPERTIES COMPILE_OPTIONS -O1)
