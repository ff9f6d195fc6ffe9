# CPack reads this once for each generator: the .deb leaves to its dependencies what the archive has to carry.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
set(CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} gridlens program /)
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} gridlens gpu-tests / ${build_folder} gridlens portable /)
endif()
