gridlens_library(os)
