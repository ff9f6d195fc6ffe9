gridlens_test(translation SOURCES *.cpp ../runner/rig.cpp
              USES gridlens_canvas gridlens_describe gridlens_lessons gridlens_runner gridlens_test_support gridlens_text)
target_compile_definitions(test_translation PRIVATE GRIDLENS_POT="${PROJECT_BINARY_DIR}/gridlens.pot"
                                                    GRIDLENS_PO_FOLDER="${PROJECT_SOURCE_DIR}/po")
add_dependencies(test_translation pot)
