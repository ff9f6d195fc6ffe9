gridlens_sources(sources)
add_executable(gridlens ${sources})
target_link_libraries(gridlens PRIVATE gridlens_report gridlens_languages gridlens_lessons gridlens_runner gridlens_format
                      gridlens_page gridlens_render)
target_compile_definitions(gridlens PRIVATE GRIDLENS_VERSION="${PROJECT_VERSION}")
add_dependencies(gridlens gridlens-worker)
