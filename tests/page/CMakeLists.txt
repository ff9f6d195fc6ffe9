# Debian's selenium belongs to the system's Python, which need not be the first on the PATH.
find_program(PAGE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME page COMMAND ${PAGE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py)
set_tests_properties(page PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT GRIDLENS=$<TARGET_FILE:gridlens>)
