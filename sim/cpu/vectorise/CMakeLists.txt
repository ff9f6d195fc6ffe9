gridlens_library(vectorise USES gridlens_lower)
