# The target `pot` writes gridlens.pot in the build folder. Each po/LANGUAGE.po is compiled with the window.
file(GLOB worded RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sim/analysis/*.cpp
     ${PROJECT_SOURCE_DIR}/app/render/*.cpp ${PROJECT_SOURCE_DIR}/app/scene/*.cpp
     ${PROJECT_SOURCE_DIR}/app/session/*.cpp ${PROJECT_SOURCE_DIR}/app/ui/*.cpp)
add_custom_target(pot
  COMMAND xgettext --from-code=UTF-8 --keyword=tr --keyword=trn:1,2 --package-name=gridlens
          --output=${PROJECT_BINARY_DIR}/gridlens.pot ${worded}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

file(GLOB translations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/po/*.po)
foreach(translation IN LISTS translations)
  cmake_path(GET translation STEM language)
  set(folder ${PROJECT_BINARY_DIR}/share/gridlens/locale/${language}/LC_MESSAGES)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/gridlens.mo COMMAND msgfmt --output-file=${folder}/gridlens.mo ${translation}
                     DEPENDS ${translation} VERBATIM)
  target_sources(gridlens-window PRIVATE ${folder}/gridlens.mo)
endforeach()
