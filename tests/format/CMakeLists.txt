gridlens_test(format USES gridlens_format gridlens_test_support)
target_compile_definitions(test_format PRIVATE SAMPLE_TRACE="${CMAKE_CURRENT_SOURCE_DIR}/version1.gltrace")
