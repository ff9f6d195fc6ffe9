// What a program's kernels gave its host, and how that compares with a reference's. docs/exercises.md has the rules.
#pragma once

#include "sim/trace/launch.h"

namespace gridlens {

/// Values that the host was given, or that were left on the device.
struct ResultArray {
    std::string name; ///< The host's variable for the device's memory. May be empty.
    ValueType type;   ///< Has no fields if no kernel showed it.
    std::uint64_t size = 0;
    Bytes values;             ///< A prefix, where the budget is short.
    std::uint64_t digest = 0; ///< Of all the bytes, if `values` is only a prefix.
    std::vector<Range> unset; ///< Bytes that nothing had written.

    bool is_computed = false;   ///< Device code wrote some of it.
    bool reaches_host = false;  ///< It was copied there, or lies in memory that the host can read.
    bool is_replaced = false;   ///< Later values took its place.
    bool is_handed_on = false;  ///< A later kernel took it as input, so it may be only a step on the way.
    bool follows_order = false; ///< Its launch gives other values in another order of blocks.
    /// The last launch left one value at its start, over what earlier ones had written: it ends a reduction.
    bool has_leftovers = false;

    std::optional<std::uint32_t> launch; ///< The last that wrote it, or else that was given it.
    std::uint16_t buffer = no_buffer;    ///< In that launch, if the two start at the same element.
    Location copied_at;
};

struct RunResults {
    std::vector<ResultArray> arrays; ///< In the order in which the host got them.
    std::uint64_t replaced_left_out = 0, others_left_out = 0;
    std::string kernel_output;   ///< What device printf wrote.
    std::string standard_output; ///< Whole, and without standard error.
};

enum class Grade : std::uint8_t {
    Unmarked, ///< A what-if changed the program.
    Solved,
    Differs,
    HasErrors, ///< Nothing differs, but a finding is an error.
    Unsure,    ///< Nothing differs, but a result could not be compared.
    Unfinished,
    BadReference,
    Other,
};

/// A buffer of a launch, and the one that it was compared with in the reference's run.
struct MarkedBuffer {
    std::uint32_t launch = 0, reference_launch = 0;
    std::uint16_t buffer = no_buffer, reference_buffer = no_buffer;
    std::vector<Range> differing; ///< Sorted; the first few thousand.
};

struct Marking {
    std::string reference; ///< Its path. None of its source is kept.
    Grade grade = Grade::Unmarked;
    std::string summary;                       ///< A sentence or two.
    std::vector<std::string> remarks;          ///< What was not compared, or only within a tolerance.
    std::uint64_t compared = 0, differing = 0; ///< Elements.
    std::vector<MarkedBuffer> buffers;
};

} // namespace gridlens
