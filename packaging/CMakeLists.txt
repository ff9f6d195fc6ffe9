# `cmake --install` and the .deb hold the component "program". The wheel adds "portable", which is what the .deb leaves
# to its dependencies, and the archive adds "gpu-tests" too.
# The layout is fixed, because the programs find their files relative to themselves.
set(programs gridlens gridlens-worker gridlens-window)
get_property(gpu_tests GLOBAL PROPERTY gridlens_gpu_tests)

add_custom_target(app)
add_custom_target(packaged DEPENDS app)
foreach(target IN LISTS programs gpu_tests)
  if(NOT TARGET ${target})
    continue()
  endif()
  # An RPATH, unlike a RUNPATH, also serves the libraries that a carried library needs.
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib/gridlens")
  # Otherwise CMake pads the path with empty entries, and each of those means the current folder.
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags LINKER:--as-needed)
  if(target IN_LIST programs)
    add_dependencies(app ${target})
    install(TARGETS ${target} DESTINATION bin COMPONENT program OPTIONAL)
  else()
    add_dependencies(packaged ${target})
    install(TARGETS ${target} DESTINATION bin COMPONENT gpu-tests EXCLUDE_FROM_ALL OPTIONAL)
  endif()
endforeach()

find_file(GRIDLENS_CJK_FONT wqy-microhei.ttc PATHS /usr/share/fonts/truetype/wqy NO_DEFAULT_PATH)
configure_file(install_steps.cmake.in install_steps.cmake @ONLY)
set(steps "include(\"${CMAKE_CURRENT_BINARY_DIR}/install_steps.cmake\")")
install(CODE "${steps}\ninstall_resources()" COMPONENT program)
install(CODE "${steps}\ninstall_cases()" COMPONENT gpu-tests EXCLUDE_FROM_ALL)
install(CODE "${steps}\ninstall_portable_extras()" COMPONENT portable EXCLUDE_FROM_ALL)

# The option lists come from app/options/table.cpp. The target option_docs rewrites the page in the source tree.
add_executable(write_options write_options.cpp)
target_link_libraries(write_options PRIVATE gridlens_arguments)
set_target_properties(write_options PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(options_page ${PROJECT_SOURCE_DIR}/docs/command-line.md)
add_custom_target(option_docs COMMAND write_options ${options_page} ${options_page} VERBATIM)
configure_file(gridlens.1.in gridlens.1.in @ONLY)
add_custom_command(OUTPUT gridlens.1 COMMAND write_options gridlens.1.in gridlens.1
                   DEPENDS write_options ${CMAKE_CURRENT_BINARY_DIR}/gridlens.1.in VERBATIM)
add_custom_target(man_page ALL DEPENDS gridlens.1)
add_dependencies(app man_page)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gridlens.1 DESTINATION share/man/man1 COMPONENT program)
install(FILES gridlens.desktop DESTINATION share/applications COMPONENT program)
install(FILES gridlens.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT program)
install(FILES gridlens.xml DESTINATION share/mime/packages COMPONENT program)
install(FILES ../README.md DESTINATION share/doc/gridlens COMPONENT program)
install(DIRECTORY ../docs DESTINATION share/doc/gridlens COMPONENT program)

add_subdirectory(wheel)

set(CPACK_GENERATOR TXZ DEB)
set(CPACK_PACKAGE_CONTACT "gridlens maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs an ordinary .cu file on a CPU simulator or a GPU, and draws which element
each thread handled, which threads the guard stopped, and whether the order of
the blocks matters.")
set(CPACK_PACKAGE_FILE_NAME gridlens-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/components.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What linking does not show: the headers that the user's file includes, and what is loaded on demand.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri, libfontconfig1, fonts-wqy-microhei")
include(CPack)
