# What every target of the project shares.
option(GRIDLENS_WERROR "Treat warnings as errors" OFF)

add_library(gridlens_options INTERFACE)
target_include_directories(gridlens_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(gridlens_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       $<$<BOOL:${GRIDLENS_WERROR}>:-Werror>)

# gridlens_library(NAME SOURCES ... USES ...) makes the static library gridlens_NAME.
function(gridlens_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_library(gridlens_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(gridlens_${name} PUBLIC gridlens_options fmt::fmt ${ARG_USES})
endfunction()
