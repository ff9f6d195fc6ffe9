gridlens_test(runner USES gridlens_runner gridlens_test_support SUITES limits sandbox)
set_tests_properties(runner runner.limits runner.sandbox PROPERTIES TIMEOUT 600)
