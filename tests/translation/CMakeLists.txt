gridlens_test(translation SOURCES pseudo_language.cpp translation_test.cpp ../runner/rig.cpp
              USES gridlens_describe gridlens_lessons gridlens_runner gridlens_test_support gridlens_text)
target_compile_definitions(test_translation PRIVATE GRIDLENS_POT="${PROJECT_BINARY_DIR}/gridlens.pot")
add_dependencies(test_translation pot)
