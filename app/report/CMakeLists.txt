gridlens_library(report USES gridlens_describe)
