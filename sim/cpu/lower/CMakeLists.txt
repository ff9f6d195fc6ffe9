gridlens_library(lower USES gridlens_device gridlens_jit)
