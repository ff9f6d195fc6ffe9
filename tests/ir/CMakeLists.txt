gridlens_test(ir USES gridlens_test_support)
