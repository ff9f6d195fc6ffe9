# Lists each CUDA function that the headers declare, for api/entry_points.cpp, so that the headers are the only list.
# A declaration starts its line with its return type; an inline function or a template is not an entry point.
set(entry_points "")
foreach(header IN ITEMS ../headers/cuda_runtime_api.h ../headers/gridlens/graphs.h ../headers/gridlens/ranges.h
                        ../headers/gridlens/texture_api.h ../headers/cublas_v2.h ../headers/curand.h api/kernels.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX MATCHALL "\n(const )?[A-Za-z0-9_*]+ _*cu[A-Za-z0-9_]+\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE "^.* ([A-Za-z0-9_]+)\\($" "ENTRY(\\1)")
  list(APPEND entry_points ${declarations})
endforeach()
# These two have C++ overloads, so entry_points.cpp names their types.
list(REMOVE_ITEM entry_points "ENTRY(cudaMemPrefetchAsync)" "ENTRY(cudaMemAdvise)")
list(JOIN entry_points "\n" entry_points)
file(CONFIGURE OUTPUT cuda_entry_points.inc CONTENT "${entry_points}\n")
