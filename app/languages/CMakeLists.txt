gridlens_library(languages USES gridlens_text gridlens_trace)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gridlens)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/numba ${PROJECT_BINARY_DIR}/share/gridlens/numba SYMBOLIC)
