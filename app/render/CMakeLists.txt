# Debian's glad belongs to the system's Python, which need not be the first on the PATH.
function(gridlens_has_glad result candidate)
  execute_process(COMMAND ${candidate} -c "import glad.generator" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(GLAD_PYTHON NAMES python3 PATHS /usr/bin VALIDATOR gridlens_has_glad)

if(GLAD_PYTHON)
  set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
  add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${GLAD_PYTHON} -m glad --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c
    COMMENT "Generating the OpenGL loader" VERBATIM)
  add_library(gridlens_glad STATIC ${glad}/src/gl.c)
  target_include_directories(gridlens_glad SYSTEM PUBLIC ${glad}/include)
else()
  # conda-forge ships a loader that is already generated.
  find_package(glad CONFIG QUIET)
  if(NOT glad_FOUND)
    message(FATAL_ERROR "glad was not found. Install python3-glad, or glad from conda-forge.")
  endif()
  add_library(gridlens_glad INTERFACE)
  target_link_libraries(gridlens_glad INTERFACE glad::glad)
endif()

# Static where possible, so that the portable archive needs none of these.
find_library(GRIDLENS_PNG NAMES libpng16.a png16 png REQUIRED)
find_library(GRIDLENS_ZLIB NAMES libz.a z REQUIRED)
find_library(GRIDLENS_GIF NAMES libgif.a gif REQUIRED)
find_path(PNG_FOLDER png.h REQUIRED)
find_path(GIF_FOLDER gif_lib.h REQUIRED)
find_path(EGL_FOLDER EGL/egl.h REQUIRED)

gridlens_library(render USES gridlens_scene gridlens_glad ${GRIDLENS_PNG} ${GRIDLENS_ZLIB} ${GRIDLENS_GIF})
target_include_directories(gridlens_render SYSTEM PRIVATE ${PNG_FOLDER} ${GIF_FOLDER} ${EGL_FOLDER})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gridlens)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shaders ${PROJECT_BINARY_DIR}/share/gridlens/shaders SYMBOLIC)
