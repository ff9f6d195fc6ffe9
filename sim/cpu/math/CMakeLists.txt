gridlens_library(device_math SOURCES device_math.cpp special_functions.cpp)
# Some of these change the rounding mode, and none may be fused.
target_compile_options(gridlens_device_math PRIVATE -frounding-math -ffp-contract=off)
