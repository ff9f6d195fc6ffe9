gridlens_library(argument_values SOURCES argument_values.cpp USES gridlens_trace)
gridlens_library(runtime SOURCES *.cpp api/*.cpp EXCEPT argument_values.cpp
                 USES gridlens_argument_values gridlens_describe gridlens_device Threads::Threads)
include(entry_points.cmake)
target_include_directories(gridlens_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
