gridlens_library(device_math)
# Some of these change the rounding mode, and none may be fused.
target_compile_options(gridlens_device_math PRIVATE -frounding-math -ffp-contract=off)
