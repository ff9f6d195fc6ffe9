gridlens_library(analysis SOURCES words.cpp summary.cpp USES gridlens_trace)
