gridlens_library(describe USES gridlens_trace)
