gridlens_library(record SOURCES launch_memory.cpp picture.cpp invalid_accesses.cpp grid_coverage.cpp wording.cpp
                 USES gridlens_analysis gridlens_memory)
