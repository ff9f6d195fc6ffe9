gridlens_library(trace USES gridlens_words)
add_subdirectory(format)
