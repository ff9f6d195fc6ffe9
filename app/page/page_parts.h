// page.html, page.css and page.js, as the build compiles them in.
#pragma once

namespace gridlens::view {

struct PagePart {
    const char* text;
    const char* sha256; ///< In hexadecimal.
};

extern const PagePart page_markup, page_style, page_script;

} // namespace gridlens::view
