find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(BOOST_PREPROCESSOR_INCLUDE boost/preprocessor/repetition/enum_params.hpp REQUIRED)

gridlens_library(format USES gridlens_trace ${ZSTD_LIBRARY})
target_include_directories(gridlens_format SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
target_include_directories(gridlens_format SYSTEM PUBLIC ${BOOST_PREPROCESSOR_INCLUDE})
