gridlens_library(vector_passes SOURCES lane_shapes.cpp vectorise.cpp widen_accesses.cpp widen_control.cpp widen_values.cpp
                 USES gridlens_cpu_passes)
