gridlens_library(cuda SOURCES no_toolkit.cpp USES gridlens_trace)
