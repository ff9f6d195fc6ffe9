gridlens_library(host USES gridlens_jit gridlens_words ${CMAKE_DL_LIBS})
