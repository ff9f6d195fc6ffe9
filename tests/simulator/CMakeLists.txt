gridlens_test(simulator EXCEPT advice_test.cpp findings_test.cpp USES gridlens_cpu gridlens_frontend gridlens_instrument)
gridlens_test(findings SOURCES advice_test.cpp findings_test.cpp USES gridlens_test_support)
