gridlens_test(runner SOURCES rig.cpp limits_test.cpp runner_test.cpp sandbox_test.cpp wire_test.cpp
              USES gridlens_runner gridlens_test_support SUITES limits sandbox)
set_tests_properties(runner runner.limits runner.sandbox PROPERTIES TIMEOUT 600)
