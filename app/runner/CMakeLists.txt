gridlens_library(runner USES gridlens_protocol Threads::Threads)
