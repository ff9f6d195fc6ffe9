gridlens_library(argument_values SOURCES argument_values.cpp USES gridlens_trace)
gridlens_library(runtime SOURCES *.cpp api/*.cpp EXCEPT argument_values.cpp
                 USES gridlens_argument_values gridlens_describe gridlens_device Threads::Threads)
# Netlib's BLAS starts no thread, and a static link takes only the few routines that cuBLAS's calls use. Debian keeps
# it in blas/, since the plain name may stand for OpenBLAS.
find_library(GRIDLENS_BLAS NAMES libblas.a cblas PATH_SUFFIXES blas REQUIRED)
find_path(GRIDLENS_BLAS_HEADERS cblas.h REQUIRED)
target_link_libraries(gridlens_runtime PRIVATE ${GRIDLENS_BLAS})
target_include_directories(gridlens_runtime SYSTEM PRIVATE ${GRIDLENS_BLAS_HEADERS})
target_compile_definitions(gridlens_runtime PRIVATE __GRIDLENS_RUNTIME)
include(entry_points.cmake)
target_include_directories(gridlens_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
