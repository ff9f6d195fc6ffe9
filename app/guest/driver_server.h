// Answers the stand-in driver's calls with the CUDA runtime that C++ programs use.
#pragma once

#include "app/stand_in/calls.h"
#include "sim/compile/foreign/foreign_code.h"
#include "sim/runtime/runtime.h"

namespace gridlens::process {

/// What the server needs to know of the program that it serves.
class GuestCode {
public:
    virtual ~GuestCode() = default;
    /// Adds the module's kernels to the runtime's program, or ends the run.
    virtual void load(std::string_view json) = 0;
    virtual const std::vector<ir::ArgumentPlace>& argument_places(std::uint32_t kernel) const = 0;
    /// The user's line, from a GuestCall's place.
    virtual Location locate(std::string_view place, bool is_text) = 0;
};

/// Returns when the guest closes its pipe, which it does by ending.
void serve_driver_calls(int calls, int replies, runtime::Runtime& runtime, GuestCode& code);

} // namespace gridlens::process
