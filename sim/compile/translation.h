// What a front end makes of the user's files: unoptimised LLVM IR for the host and the device.
#pragma once

#include "sim/trace/request.h"

#include <map>

namespace gridlens::ir {

/// A comparison or an assignment in device code, as the user wrote it.
struct SourceExpression {
    Location begin;
    std::string text; ///< A comparison whole; of `x = value` or `int x = value`, the value. On one line.
};

struct Translation {
    Program program; ///< With files, diagnostics, macros and has_main filled in.
    /// Each side's files linked into one module, with full debug information and no LLVM pass run; empty on an error.
    std::string host_bitcode, device_bitcode;
    /// For each name that debug information gives a user's file (DIFile::getFilename), its place in program.files.
    std::map<std::string, std::uint32_t, std::less<>> file_numbers;
    /// Keyed by the debug location that Clang gives the instruction: the operator, or a declared variable's name.
    std::map<Location, SourceExpression> comparisons, assignments;
    std::vector<std::string> managed_symbols; ///< The device module's names for __managed__ variables.

    bool succeeded() const { return !device_bitcode.empty(); }
};

} // namespace gridlens::ir
