// The command line of both programs, `gridlens` and `gridlens-window`, as plain data. Parsing opens no file.
#pragma once

#include "sim/trace/request.h"

#include <stdexcept>

namespace gridlens::command {

enum class Command : std::uint8_t { Window, Run, Doctor, Lessons, Help, Version };

/// How to draw, in the window or in a file. What is left empty gets the default.
struct ViewChoices {
    std::string theme;  ///< "dark" or "light"
    std::string colour; ///< One of `colour_names()`.
    std::uint32_t width = 0, height = 0;
    bool by_warp = false;                ///< Playback steps by warp, not by block.
    bool cost = false;                   ///< The cost view stands in place of the grid.
    std::uint32_t cost_line = 0;         ///< The line that it shows; 0 for the worst.
    std::optional<std::uint32_t> launch; ///< Also the launch that the what-ifs change; they default to the first.
};

struct OutputFiles {
    std::string json, png, svg, gif, trace, html;
};

/// What-ifs that can only be worked out from the trace of an unchanged run.
struct DerivedChanges {
    std::vector<std::uint32_t> guard_lines_off;
    bool fit_grid = false;
    std::string replay_file; ///< A trace whose block order to follow.
};

struct Options {
    Command command = Command::Window;
    /// With no source file and no `trace_file`, the window opens the first lesson.
    Request request;
    std::string trace_file;          ///< A .gltrace to open in place of sources.
    std::string reference_file;      ///< A program whose results these sources should give.
    std::optional<double> tolerance; ///< The share by which its numbers may differ.
    bool order_given = false;
    bool source_from_input = false; ///< Standard input has the text of the first source.
    ViewChoices view;
    OutputFiles outputs;
    DerivedChanges derived;
    std::string language; ///< A code of `offered_languages()`, or empty.
    bool quiet = false;
};

/// The message names the option, and what it takes. It may quote the user's text as it came.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// `arguments` leaves out the program's name. Throws UsageError. Not for several threads at once.
Options parse_options(const std::vector<std::string>& arguments);

std::string help_text();

/// The change that `request` makes to a launch, added if there is none yet.
LaunchChange& change_of(Request& request, std::uint32_t launch);

} // namespace gridlens::command
