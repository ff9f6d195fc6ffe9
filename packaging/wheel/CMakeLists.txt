# The target `wheel` puts an installed tree inside the Python package of app/python, and hatchling packs that.
set(stage ${CMAKE_CURRENT_BINARY_DIR}/stage)
set(install_tree ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --strip --prefix ${stage}/gridlens/tree --component)
configure_file(pyproject.toml.in pyproject.toml @ONLY)
add_custom_target(wheel
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/app/python ${stage}
  COMMAND ${CMAKE_COMMAND} -E copy pyproject.toml ${CMAKE_CURRENT_SOURCE_DIR}/platform_tag.py ${stage}
  COMMAND ${install_tree} program > install.log
  COMMAND ${install_tree} portable >> install.log
  COMMAND ${CMAKE_COMMAND} -E chdir ${stage} hatchling build --target wheel --directory ${PROJECT_BINARY_DIR}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
  DEPENDS app COMMENT "Making the wheel" VERBATIM)
