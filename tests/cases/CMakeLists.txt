file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/gridlens/cases SYMBOLIC)

gridlens_test(cases USES gridlens_test_support SUITES fast gpu)
