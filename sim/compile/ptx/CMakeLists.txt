gridlens_library(ptx USES gridlens_jit)
