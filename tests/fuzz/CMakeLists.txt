gridlens_library(fuzz_targets SOURCES parser_targets.cpp ptx_target.cpp trace_target.cpp
                 USES gridlens_argument_values gridlens_format gridlens_lessons gridlens_ptx gridlens_render
                      gridlens_report)

gridlens_test(fuzz SOURCES replay_test.cpp USES gridlens_fuzz_targets gridlens_test_support)
target_compile_definitions(test_fuzz PRIVATE FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

if(GRIDLENS_FUZZ)
  foreach(fuzzer IN ITEMS fuzz_arguments fuzz_options fuzz_ptx fuzz_trace)
    add_executable(${fuzzer} fuzzer.cpp)
    target_compile_definitions(${fuzzer} PRIVATE FUZZ_TARGET=${fuzzer})
    target_link_libraries(${fuzzer} PRIVATE gridlens_fuzz_targets)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
