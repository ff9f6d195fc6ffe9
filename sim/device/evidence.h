// What the code shows of each kernel, for findings that name a cause, and the probes of the general engine.
#pragma once

#include "sim/device/plan.h"

namespace gridlens {

namespace hooks {
/// `void (i32 probe, i64 first, i64 second)`: an entry of Evidence::probes. Only the general engine keeps these calls.
inline constexpr const char* probe = "__gl_probe";
} // namespace hooks

/// threadIdx.x to .z are 0 to 2. blockIdx, blockDim and gridDim follow likewise.
using Coordinate = std::uint8_t;
inline constexpr Coordinate first_block_index = 3, first_size = 6;

/// A constant times some of the built-in variables.
struct IndexTerm {
    std::int64_t factor = 1;
    std::vector<Coordinate> coordinates;
};

enum class IndexForm : std::uint8_t {
    Plain,
    Falling,   ///< It falls as the position rises, and passes while above the limit: `n - i > 0`.
    Pointer,   ///< `p < a + n`
    Rest,      ///< `threadIdx.x < n - first`, where `first` depends on the block.
    Remainder, ///< It starts again and again: `i % width`.
};

struct GuardFacts {
    IndexForm form = IndexForm::Plain;
    bool passes_at_limit = false;
    std::vector<IndexTerm> terms; ///< The index, if only built-in variables and constants make it; else empty.
    std::int64_t divisor = 0;     ///< Of an index such as `i / 32`.
    std::optional<std::uint32_t> divisor_argument; ///< Or where in the argument block an int gives it.
    std::uint32_t limit_argument = 0;              ///< Rest: likewise for `n`. Then `terms` has `first` too.
    std::vector<std::uint32_t> addressed_origins;  ///< Written at an address that has the index in it.
    std::vector<std::uint32_t> indexed_origins;    ///< Those of them where the index is the element.
};

struct AccessFacts {
    std::uint64_t guards = 0;       ///< A bit for each slot that can keep a thread from it.
    std::uint64_t index_guards = 0; ///< Those of them whose index is part of its address.
    bool by_position = false, by_data = false, by_loop = false;
};

/// An atomic or a volatile access, by which threads may signal to each other.
struct Signal {
    std::uint32_t site = 0, origin = 0;
    bool sends = false, receives = false;
};

struct KernelFacts {
    std::uint8_t positions_used = 0; ///< A bit for each Coordinate of threadIdx and blockIdx that its code reads.
    std::vector<GuardFacts> guards;  ///< By slot.
    std::vector<Signal> signals;     ///< In the order of the code, as sites are.
    bool has_probes = false;
    std::uint64_t local_bytes = 0; ///< Of the local arrays that probes follow.
};

enum class ProbeKind : std::uint8_t {
    Declare,   ///< A local array starts its life.
    LocalRead, ///< This and the next three are given an offset and a number of bytes.
    LocalWrite,
    SharedRead, ///< Of one of several `extern __shared__` arrays.
    SharedWrite,
    Column, ///< Given the last subscript of an access to an array of arrays.
    Call,   ///< A recursive function starts.
    Return,
};

struct Probe {
    ProbeKind kind = ProbeKind::Declare;
    Location where;
    std::uint32_t array = 0; ///< In Evidence::arrays.
};

/// For Call and Return, the function.
struct ProbedArray {
    std::string name;
    std::string function; ///< That uses an `extern __shared__` array under this name.
    Location where;
    std::uint64_t size = 0, element_size = 1, row_length = 0;
    std::vector<std::uint64_t> sides; ///< Of a local array, the outermost first.
    std::uint64_t place = 0;          ///< Among its kernel's `local_bytes`.
};

struct Evidence {
    std::vector<KernelFacts> kernels;
    std::map<std::uint32_t, AccessFacts> accesses; ///< By site, for the code in kernels' bodies.
    std::vector<Probe> probes;
    std::vector<ProbedArray> arrays;
};

} // namespace gridlens
