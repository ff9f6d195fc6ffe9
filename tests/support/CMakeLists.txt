find_package(nlohmann_json REQUIRED)

gridlens_library(test_support SOURCES cases.cpp command.cpp report.cpp USES doctest::doctest nlohmann_json::nlohmann_json)
target_compile_options(gridlens_test_support PRIVATE -O0)
target_compile_definitions(gridlens_test_support PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
add_dependencies(gridlens_test_support gridlens)
