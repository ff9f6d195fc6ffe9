gridlens_library(words SOURCES words.cpp USES gridlens_os)
gridlens_library(text EXCEPT words.cpp USES gridlens_words)

find_package(Iconv REQUIRED)
find_library(UCHARDET_LIBRARY NAMES libuchardet.a uchardet REQUIRED)
find_path(UCHARDET_INCLUDE_DIR uchardet/uchardet.h REQUIRED)
target_include_directories(gridlens_text SYSTEM PRIVATE ${UCHARDET_INCLUDE_DIR})
target_link_libraries(gridlens_text PRIVATE Iconv::Iconv ${UCHARDET_LIBRARY})
