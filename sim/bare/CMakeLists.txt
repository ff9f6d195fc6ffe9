gridlens_library(bare USES gridlens_runtime)
