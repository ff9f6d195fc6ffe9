# What every target of the project shares.
option(GRIDLENS_WERROR "Treat warnings as errors" OFF)

add_library(gridlens_options INTERFACE)
target_include_directories(gridlens_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(gridlens_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       $<$<BOOL:${GRIDLENS_WERROR}>:-Werror>)

set(GRIDLENS_SANITIZE "" CACHE STRING "The value of -fsanitize=, such as address,undefined")
option(GRIDLENS_FUZZ "Build the libFuzzer targets of tests/fuzz" OFF)
if(GRIDLENS_SANITIZE)
  target_compile_options(gridlens_options INTERFACE -fsanitize=${GRIDLENS_SANITIZE} -fno-sanitize-recover=all
                         -D_GLIBCXX_ASSERTIONS $<$<BOOL:${GRIDLENS_FUZZ}>:-fsanitize=fuzzer-no-link>)
  if(GRIDLENS_SANITIZE MATCHES address)
    target_compile_definitions(gridlens_options INTERFACE GRIDLENS_ASAN)
  endif()
  target_link_options(gridlens_options INTERFACE -fsanitize=${GRIDLENS_SANITIZE})
  target_sources(gridlens_options INTERFACE
                 $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${PROJECT_SOURCE_DIR}/tests/sanitizer_defaults.cpp>)
endif()

# gridlens_sources(VARIABLE [SOURCES PATTERN...] [EXCEPT FILE...]) lists the folder's .cpp files, or those that match.
function(gridlens_sources result)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;EXCEPT")
  if(NOT ARG_SOURCES)
    set(ARG_SOURCES *.cpp)
  endif()
  file(GLOB found RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARG_SOURCES})
  list(REMOVE_ITEM found ${ARG_EXCEPT} "")
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# gridlens_library(NAME [SOURCES ...] [EXCEPT ...] USES ...) makes the static library gridlens_NAME.
function(gridlens_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;EXCEPT;USES")
  gridlens_sources(sources SOURCES ${ARG_SOURCES} EXCEPT ${ARG_EXCEPT})
  add_library(gridlens_${name} STATIC ${sources})
  target_link_libraries(gridlens_${name} PUBLIC gridlens_options fmt::fmt ${ARG_USES})
endfunction()
