gridlens_library(device USES gridlens_trace)
