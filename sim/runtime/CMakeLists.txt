gridlens_library(memory SOURCES allocation.cpp byte_set.cpp USES gridlens_trace)
