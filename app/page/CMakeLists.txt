find_package(nlohmann_json REQUIRED)
find_path(BOOST_FOLDER boost/archive/iterators/base64_from_binary.hpp REQUIRED)

# The markup, the style and the script are compiled in, the last two with the hashes that the page's policy allows.
foreach(part IN ITEMS html css js)
  file(READ page.${part} page_${part})
  string(SHA256 page_${part}_hash "${page_${part}}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.${part})
endforeach()
configure_file(page_parts.cpp.in page_parts.cpp @ONLY)

gridlens_library(page USES gridlens_editor gridlens_lessons gridlens_report gridlens_runner gridlens_scene ${GRIDLENS_ZLIB})
target_sources(gridlens_page PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_parts.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_parts.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(gridlens_page PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(gridlens_page SYSTEM PRIVATE ${BOOST_FOLDER})
