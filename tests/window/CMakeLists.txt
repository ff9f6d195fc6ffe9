find_package(X11 REQUIRED)

gridlens_test(window SOURCES desktop.cpp encoding_test.cpp file_drop.cpp language_test.cpp window_test.cpp
              USES gridlens_scene gridlens_lessons gridlens_test_support X11::X11 SUITES gpu)
set_source_files_properties(file_drop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # Xlib's macros take common names.
add_dependencies(test_window gridlens-window)
set_tests_properties(window PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")

gridlens_test(controls SOURCES controls_test.cpp desktop.cpp exercise_test.cpp file_drop.cpp main_states.cpp
                               own_program_test.cpp picture_tools_test.cpp puppet.cpp
              USES gridlens_ui gridlens_test_support X11::X11 SUITES random)
set_tests_properties(controls controls.random PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
