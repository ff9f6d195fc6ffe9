// Looks near a program that could not be built for the header or the definition that it lacks.
#pragma once

#include "sim/trace/trace.h"

#include <filesystem>

namespace gridlens::command {

struct MissingPart {
    std::string name; ///< A header as it was included, or a function or variable.
    /// The folder to give to -I, or the source file to add. Absolute.
    std::filesystem::path supplier;
    bool is_header = false;
};

/// One for each supplier. Definitions are found by their text, without preprocessing, so these are only offers.
std::vector<MissingPart> find_missing_parts(const Trace& trace);

} // namespace gridlens::command
