# The target `pot` writes gridlens.pot in the build folder. Each po/LANGUAGE.po is compiled with the programs.
file(GLOB_RECURSE worded RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/app/*.cpp ${PROJECT_SOURCE_DIR}/app/*.h ${PROJECT_SOURCE_DIR}/cuda/*.cpp
     ${PROJECT_SOURCE_DIR}/cuda/*.h ${PROJECT_SOURCE_DIR}/sim/*.cpp ${PROJECT_SOURCE_DIR}/sim/*.h)
list(FILTER worded EXCLUDE REGEX "^sim/headers/") # The headers of the user's program.
set(lesson_text ${CMAKE_CURRENT_BINARY_DIR}/lesson_text.cpp)
file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lessons/*)
list(TRANSFORM worded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE worded_paths)
# A % sign would make xgettext take a message for printf's, and translators' editors would then refuse changes to it.
set(not_printf tr:1 tr_later:1 trn:1 trn:2 tr_plain:2 tr_in:2)
list(TRANSFORM not_printf REPLACE ".+" "--flag=\\0:impossible-c-format")
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/gridlens.pot
  COMMAND list-lesson-text lessons ${lesson_text}
  COMMAND xgettext --language=C++ --from-code=UTF-8 --keyword= --keyword=tr --keyword=tr_later --keyword=trn:1,2
          --keyword=tr_plain:1c,2 --keyword=tr_in:1c,2 ${not_printf} --add-comments=TRANSLATORS: --package-name=gridlens
          --output=${PROJECT_BINARY_DIR}/gridlens.pot ${worded} ${lesson_text}
  DEPENDS list-lesson-text ${lessons} ${worded_paths} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
add_custom_target(pot DEPENDS ${PROJECT_BINARY_DIR}/gridlens.pot)

# A locale of our own, for sim/text/language.cpp. localedef fails for the categories that it lacks, but writes this one.
set(locales ${PROJECT_BINARY_DIR}/share/gridlens/locale)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/locale_source "LC_MESSAGES\nyesexpr \"y\"\nnoexpr \"n\"\nEND LC_MESSAGES\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/charmap "<code_set_name> UTF-8\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n")
execute_process(COMMAND localedef --quiet --force --inputfile=./locale_source --charmap=./charmap ./locale
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(COPY ${CMAKE_CURRENT_BINARY_DIR}/locale/LC_MESSAGES DESTINATION ${locales}/gridlens)

file(GLOB translations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/po/*.po)
add_custom_target(catalogues)
add_dependencies(gridlens-worker catalogues)
foreach(translation IN LISTS translations)
  cmake_path(GET translation STEM language)
  set(folder ${locales}/${language}/LC_MESSAGES)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/gridlens.mo COMMAND msgfmt --output-file=${folder}/gridlens.mo ${translation}
                     DEPENDS ${translation} VERBATIM)
  target_sources(catalogues PRIVATE ${folder}/gridlens.mo)
endforeach()
