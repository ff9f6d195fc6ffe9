// Gets a program in another language ready to start as a guest: a process of its own, over the stand-in driver.
#pragma once

#include "sim/compile/foreign/foreign_code.h"
#include "sim/text/file_kind.h"

namespace gridlens::process {

/// One module of a guest's kernels.
struct GuestModule {
    ir::ForeignDescription description;
    ir::ForeignCode code;
};

struct GuestBuild {
    /// Starts with the file that was named. `has_main` says whether there is a guest to start.
    ir::Translation translation;
    /// The kernels that are known before the program runs, if any.
    std::optional<GuestModule> module;
    /// A file to put in the run's scratch folder. Its path follows `command`, or is the command if that is empty.
    std::string file;
    std::vector<std::string> command;
    std::vector<std::string> settings; ///< "NAME=VALUE"
};

/// A mistake in the sources, or a language that is not installed, is an error among the diagnostics.
GuestBuild build_guest(FileKind language, const Sources& sources);

/// Gives a file that the code names its place in the program, and reads it if it is new. Throws TextError.
std::uint32_t add_guest_file(ir::Translation& translation, const std::string& path);

/// Holds libcuda.so.1.
std::filesystem::path stand_in_folder();

} // namespace gridlens::process
