gridlens_library(trace SOURCES launch.cpp value_type.cpp finding.cpp)
add_subdirectory(format)
