gridlens_test(languages USES gridlens_languages gridlens_test_support SUITES numba mojo gpu)
set_tests_properties(languages.numba languages.mojo PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
