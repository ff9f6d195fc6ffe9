#include "app/stand_in/channel.h"

#include "sim/os/descriptor.h"

#include <execinfo.h>
#include <link.h>
#include <unistd.h>

namespace gridlens::process {
namespace {

/// Writes "LINE COLUMN PATH", and returns its length.
using Locator = int (*)(char* text, int room);
Locator locator = nullptr;

std::uintptr_t executable_base() {
    std::uintptr_t base = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* first, std::size_t, void* result) {
            *static_cast<std::uintptr_t*>(result) = first->dlpi_addr;
            return 1;
        },
        &base);
    return base;
}

std::string place_of_caller() {
    if (locator != nullptr) {
        std::string text(4200, '\0');
        text.resize(locator(text.data(), static_cast<int>(text.size())));
        return text;
    }
    static const std::uintptr_t base = executable_base();
    std::array<void*, 48> frames{};
    std::string offsets;
    for (int depth = backtrace(frames.data(), frames.size()), at = 0; at < depth; ++at) {
        const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(frames[at]) - base;
        offsets.append(reinterpret_cast<const char*>(&offset), sizeof offset);
    }
    return offsets;
}

} // namespace

std::mutex& table_mutex() {
    static std::mutex mutex;
    return mutex;
}

Answer ask(GuestOperation operation, const std::array<std::uint64_t, 10>& values, std::string_view payload) {
    // Before the lock: the locator may wait for an interpreter's own.
    const std::string place = place_of_caller();
    const GuestCall call{operation, locator != nullptr, place.size(), payload.size(), values};
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    GuestReply reply;
    // If the runtime has gone, the run is over.
    if (!write_all(guest_call_pipe, &call, sizeof call) || !write_all(guest_call_pipe, place.data(), place.size()) ||
        !write_all(guest_call_pipe, payload.data(), payload.size()) ||
        !read_all(guest_reply_pipe, &reply, sizeof reply)) {
        _exit(1);
    }
    Answer answer{static_cast<int>(reply.status), reply.values, std::string(reply.payload_bytes, '\0')};
    if (!read_all(guest_reply_pipe, answer.payload.data(), answer.payload.size())) _exit(1);
    return answer;
}

int unsupported(std::string_view call) {
    ask(GuestOperation::Note, {static_cast<std::uint64_t>(GuestNote::UnsupportedCall)}, call);
    return NotSupported;
}

// What a language's adapter calls, beside the driver's own functions.

DRIVER_CALL gridlensSetLocator(Locator function) {
    locator = function;
    return Success;
}

DRIVER_CALL gridlensLoadModule(const char* json) {
    return ask(GuestOperation::LoadModule, {}, json).status;
}

DRIVER_CALL gridlensNoteDebugIgnored(const char* kernel) {
    return ask(GuestOperation::Note, {static_cast<std::uint64_t>(GuestNote::DebugIgnored)}, kernel).status;
}

} // namespace gridlens::process
