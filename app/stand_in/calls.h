// What the stand-in driver, in a guest program's process, asks of the CUDA runtime in gridlens's.
//
// A guest is a program in another language, which has its own process and talks to a CUDA driver. Each call is a
// GuestCall, its place and its payload on one pipe, and is answered by a GuestReply and its payload on another.
#pragma once

#include <array>
#include <cstdint>

namespace gridlens::process {

inline constexpr int guest_call_pipe = 3, guest_reply_pipe = 4;

/// Each comment gives the call's values, then after an arrow the reply's.
enum class GuestOperation : std::uint32_t {
    LoadModule,    ///< A payload of JSON: see sim/compile/foreign/module_json.h.
    Note,          ///< A GuestNote, and a payload that names its subject.
    Attribute,     ///< attribute -> value
    DeviceName,    ///< -> payload
    ErrorText,     ///< error, whether its name is wanted -> payload
    MemoryInfo,    ///< -> free, total
    Allocate,      ///< bytes -> address
    Free,          ///< address
    CopyIn,        ///< address, stream, is asynchronous; payload
    CopyOut,       ///< address, stream, is asynchronous, bytes -> payload
    CopyWithin,    ///< to, stream, is asynchronous, bytes, from
    Fill,          ///< address, stream, is asynchronous, count, value, the value's size, rows, pitch
    Mirror,        ///< address or 0; a payload of host memory that a kernel will use -> address
    ReadMirror,    ///< address, bytes -> payload
    FindKernel,    ///< A payload of its symbol -> kernel; a payload of each argument's size as a uint64
    KernelFact,    ///< kernel, attribute -> value
    SetKernelFact, ///< kernel, attribute, value
    Occupancy,     ///< kernel, threads, shared bytes -> blocks
    BestBlock,     ///< kernel, most threads, shared bytes -> blocks, threads
    Launch,        ///< kernel, stream, is cooperative, shared bytes, grid x y z, block x y z; a payload of arguments
    Synchronize,
    CreateStream,  ///< flags -> stream
    DestroyStream, ///< stream
    AwaitStream,   ///< stream
    QueryStream,   ///< stream
    FollowEvent,   ///< stream, event
    CreateEvent,   ///< flags -> event
    DestroyEvent,  ///< event
    RecordEvent,   ///< event, stream
    AwaitEvent,    ///< event
    QueryEvent,    ///< event
    TimeOfEvents,  ///< start, end -> the bits of a float, in milliseconds
};

enum class GuestNote : std::uint8_t { UnsupportedCall, DebugIgnored };

struct GuestCall {
    GuestOperation operation = GuestOperation::Synchronize;
    /// The place is "LINE COLUMN PATH" if the language told it, else the call stack as offsets in the executable.
    std::uint32_t place_is_text = 0;
    std::uint64_t place_bytes = 0, payload_bytes = 0;
    std::array<std::uint64_t, 10> values{};
};

struct GuestReply {
    std::int64_t status = 0; ///< A CUDA error code.
    std::uint64_t payload_bytes = 0;
    std::array<std::uint64_t, 2> values{};
};

} // namespace gridlens::process
