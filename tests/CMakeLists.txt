find_package(doctest REQUIRED)

add_library(gridlens_test_main OBJECT main.cpp)
target_link_libraries(gridlens_test_main PUBLIC doctest::doctest gridlens_options)
target_compile_definitions(gridlens_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# gridlens_test(NAME [SOURCES ...] [EXCEPT ...] USES ...) makes the doctest program test_NAME and the CTest test NAME.
# Each doctest suite listed after SUITES is a CTest test of its own. A program with the suite "gpu" goes into the
# portable archive.
function(gridlens_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;EXCEPT;USES;SUITES")
  gridlens_sources(sources SOURCES ${ARG_SOURCES} EXCEPT ${ARG_EXCEPT})
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE gridlens_test_main ${ARG_USES})
  target_compile_options(test_${name} PRIVATE -O0)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  list(JOIN ARG_SUITES "," named)
  add_test(NAME ${name} COMMAND test_${name} --test-suite-exclude=${named})
  foreach(suite IN LISTS ARG_SUITES)
    add_test(NAME ${name}.${suite} COMMAND test_${name} --test-suite=${suite})
  endforeach()
  if("gpu" IN_LIST ARG_SUITES)
    set_tests_properties(${name}.gpu PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "SKIPPED: ")
    set_property(GLOBAL APPEND PROPERTY gridlens_gpu_tests test_${name})
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
