gridlens_library(cpu_passes SOURCES lower_for_cpu.cpp gpu_arithmetic.cpp gpu_calls.cpp USES gridlens_device_passes)
