// The stand-in driver's end of the pipes.
#pragma once

#include "app/stand_in/calls.h"

#include <mutex>
#include <string>
#include <string_view>

/// The driver's functions have C's names, and are all that the library exports.
#define DRIVER_CALL extern "C" __attribute__((visibility("default"))) int

namespace gridlens::process {

/// The driver's error codes that the stand-in gives itself.
enum DriverStatus : std::uint16_t {
    Success = 0,
    InvalidValue = 1,
    OutOfMemory = 2,
    NotFound = 500,
    NotSupported = 801
};

struct Answer {
    int status = Success;
    std::array<std::uint64_t, 2> values{};
    std::string payload;
};

/// Held while the stand-in's own tables are used. `ask` must not be called under it.
std::mutex& table_mutex();

Answer ask(GuestOperation operation, const std::array<std::uint64_t, 10>& values = {}, std::string_view payload = {});

/// Stores the reply's first value, and returns its status.
template <class Value>
int ask_for(Value* result, GuestOperation operation, const std::array<std::uint64_t, 10>& values = {}) {
    const Answer answer = ask(operation, values);
    if (answer.status == Success) *result = static_cast<Value>(answer.values[0]);
    return answer.status;
}

/// Tells the user which call it was.
int unsupported(std::string_view call);

template <class Value>
int give(Value* result, std::type_identity_t<Value> value) {
    if (result == nullptr) return InvalidValue;
    *result = value;
    return Success;
}

} // namespace gridlens::process
