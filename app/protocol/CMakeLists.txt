gridlens_library(protocol USES gridlens_format)
