find_path(STB_TRUETYPE_FOLDER NAMES stb_truetype.h imstb_truetype.h PATH_SUFFIXES stb imgui REQUIRED)
find_path(FONTCONFIG_FOLDER fontconfig/fontconfig.h REQUIRED)

gridlens_library(canvas USES gridlens_text ${CMAKE_DL_LIBS})
target_include_directories(gridlens_canvas SYSTEM PRIVATE ${STB_TRUETYPE_FOLDER} ${FONTCONFIG_FOLDER})

# Copies the first of the named fonts that is installed. With none, fontconfig is asked at run time.
function(gridlens_font role)
  find_file(GRIDLENS_FONT_${role} NAMES ${ARGN} NO_DEFAULT_PATH
            PATHS /usr/share/fonts $ENV{CONDA_PREFIX}/fonts
            PATH_SUFFIXES opentype/inter truetype/inter truetype/jetbrains-mono truetype/dejavu TTF)
  if(GRIDLENS_FONT_${role})
    configure_file(${GRIDLENS_FONT_${role}} ${PROJECT_BINARY_DIR}/share/gridlens/fonts/${role}.ttf COPYONLY)
  endif()
endfunction()

gridlens_font(text Inter-Regular.otf Inter-Regular.ttf Ubuntu-R.ttf DejaVuSans.ttf)
gridlens_font(strong Inter-SemiBold.otf Inter-SemiBold.ttf Ubuntu-M.ttf DejaVuSans-Bold.ttf)
gridlens_font(code JetBrainsMono-Regular.ttf SourceCodePro-Regular.ttf DejaVuSansMono.ttf)
foreach(package fonts-inter fonts-jetbrains-mono)
  if(EXISTS /usr/share/doc/${package}/copyright)
    configure_file(/usr/share/doc/${package}/copyright ${PROJECT_BINARY_DIR}/share/gridlens/fonts/${package}.txt COPYONLY)
  endif()
endforeach()
