find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

# LLVM is linked statically, so that the worker starts fast and runs where LLVM is not installed.
llvm_map_components_to_libnames(llvm_libraries orcjit passes bitreader bitwriter linker native NVPTX)
add_library(gridlens_llvm INTERFACE)
target_include_directories(gridlens_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(GRIDLENS_SANITIZE) # This check needs type information that parts of LLVM are built without.
  target_compile_options(gridlens_llvm INTERFACE -fno-sanitize=vptr)
endif()
target_link_libraries(gridlens_llvm INTERFACE ${llvm_libraries})

gridlens_library(jit USES gridlens_llvm gridlens_words)

add_subdirectory(frontend)
add_subdirectory(ptx)
add_subdirectory(instrument)
add_subdirectory(host)
add_subdirectory(foreign)
