find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

gridlens_library(format USES gridlens_trace ${ZSTD_LIBRARY})
target_include_directories(gridlens_format SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
