gridlens_library(report SOURCES escape.cpp json_report.cpp outcome.cpp text_report.cpp what_if.cpp
                 USES gridlens_analysis gridlens_arguments)

add_executable(gridlens main.cpp doctor_command.cpp lessons_command.cpp output_files.cpp progress.cpp run_command.cpp
               window_command.cpp)
target_link_libraries(gridlens PRIVATE gridlens_report gridlens_lessons gridlens_runner gridlens_format
                      gridlens_render)
target_compile_definitions(gridlens PRIVATE GRIDLENS_VERSION="${PROJECT_VERSION}")
add_dependencies(gridlens gridlens-worker)
