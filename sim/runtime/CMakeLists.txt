gridlens_library(argument_values SOURCES argument_values.cpp USES gridlens_trace)
gridlens_library(runtime SOURCES *.cpp api/*.cpp EXCEPT argument_values.cpp
                 USES gridlens_argument_values gridlens_describe gridlens_device Threads::Threads)
