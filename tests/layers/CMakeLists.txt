gridlens_test(layers USES gridlens_test_support)
target_compile_definitions(test_layers PRIVATE GRIDLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
