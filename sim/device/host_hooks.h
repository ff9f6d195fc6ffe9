// The calls that instrumented host code makes. The runtime implements them.
#pragma once

namespace gridlens {

/// The host compiler calls this, with a file, a line and a column, before each call that may reach the runtime.
inline constexpr const char* mark_caller_symbol = "__gl_called_from";
/// And this, with a pointer and the bytes from there to the end of its variable, before a copy that is given one.
inline constexpr const char* mark_variable_symbol = "__gl_host_variable";
/// `void (i32 place, ptr value, ptr base)`: before a call that leads to a launch, for each pointer that it passes, with
/// the pointer that it was computed from.
inline constexpr const char* pass_base_symbol = "__gl_pass_base";
/// `ptr (i32 place, ptr value)`: gives the called function that base.
inline constexpr const char* passed_base_symbol = "__gl_passed_base";
/// `void ()`: before host code reads a clock.
inline constexpr const char* clock_read_symbol = "__gl_clock_read";
/// `{i64 begin, i64 size}[2]`: the addresses whose reads, and whose writes, host code must report.
inline constexpr const char* watched_symbol = "__gl_watched";
/// `void (ptr address, i64 bytes, i32 HostAccess, i32 file, i32 line)`: before such an access.
inline constexpr const char* host_access_symbol = "__gl_host_access";

/// `Polls` is a volatile or atomic access, by which host code may signal to a kernel or wait for one.
enum class HostAccess : unsigned char { Reads, ReadsElement, Writes, Polls };

} // namespace gridlens
