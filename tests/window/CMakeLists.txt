gridlens_test(window SOURCES desktop.cpp window_test.cpp USES gridlens_scene gridlens_lessons gridlens_test_support)
add_dependencies(test_window gridlens-window)
set_tests_properties(window PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
