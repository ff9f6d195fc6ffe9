find_package(glfw3 3.3 REQUIRED)
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
  # Debian describes it to pkg-config only.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
  add_library(imgui::imgui ALIAS PkgConfig::IMGUI)
endif()

gridlens_library(ui EXCEPT main.cpp USES gridlens_page gridlens_session)
target_link_libraries(gridlens_ui PRIVATE imgui::imgui glfw)

add_executable(gridlens-window main.cpp)
target_link_libraries(gridlens-window PRIVATE gridlens_ui)
add_dependencies(gridlens-window gridlens-worker)

include(translations.cmake)
