// Saves and opens .gltrace files. docs/trace-format.md describes them. Target: gridlens_format.
#pragma once

#include "sim/trace/trace.h"

#include <filesystem>
#include <stdexcept>

namespace gridlens {

/// Its text is for the user: it names the file, the cause and the next step.
class TraceFileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Replaces the file in one step, or throws TraceFileError and leaves it as it was.
void save_trace(const Trace& trace, const std::filesystem::path& path);

/// Runs no code, and checks every index and size in the result. Throws TraceFileError.
Trace load_trace(const std::filesystem::path& path);

/// The same for a file's bytes, which `name` stands for in messages.
Bytes pack_trace(const Trace& trace, const std::string& name);
Trace unpack_trace(std::span<const std::uint8_t> file, const std::string& name);

} // namespace gridlens
