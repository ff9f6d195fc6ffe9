gridlens_test(runtime USES gridlens_runner gridlens_test_support)

add_library(answer MODULE answer.c)
add_dependencies(test_runtime answer)
target_compile_definitions(test_runtime PRIVATE ANSWER_FOLDER="$<TARGET_FILE_DIR:answer>")
