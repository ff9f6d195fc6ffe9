// What `gridlens run` says on standard error, with all of the user's text made printable.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens::command {

struct TextStyle {
    bool colour = false;
    bool with_summary = true;

    /// Colour only on a terminal, and not under NO_COLOR.
    static TextStyle of_standard_error();
};

/// The compiler's messages, the launches, the findings and how the program ended.
std::string text_report(const Trace& trace, TextStyle style);

/// Prints "gridlens: MESSAGE".
void say(std::string_view message);

} // namespace gridlens::command
