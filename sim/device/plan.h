// The instrumented device module, and the tables that give its hooks' numbers a meaning.
#pragma once

#include "sim/device/address_pattern.h"
#include "sim/device/device.h"

#include <map>
#include <memory>

namespace gridlens {

enum class OriginKind : std::uint8_t { Parameter, Variable, Shared, DynamicShared, Local, ReadOnly };

inline bool is_shared(OriginKind kind) {
    return kind == OriginKind::Shared || kind == OriginKind::DynamicShared;
}

/// Something that a pointer can come from. An access is checked against its pointer's origin.
struct Origin {
    OriginKind kind = OriginKind::Parameter;
    std::string name;
    ValueType type;
    std::uint64_t size = 0; ///< In bytes; 0 for Parameter and DynamicShared, whose size the launch decides.
    /// Parameter: the pointer's place in the argument block. Variable: its number in DeviceModule::variables.
    /// Shared, DynamicShared: its place in the simulator's shared memory.
    std::uint64_t offset = 0;
    std::string symbol; ///< The module's global, if it is one.
    /// Every side but the outermost, where the source's types state them. Any front end may fill this in.
    std::vector<LaunchValue> inner_sides;
    bool is_internal = false; ///< Our headers' own state, such as the table of textures. It is no buffer.
};

struct OriginUse {
    std::uint32_t origin = 0;
    bool read = false, written = false;
};

/// A candidate guard. Its place in KernelPlan::guards is its slot.
struct GuardPlan {
    std::uint32_t site = 0;
    bool by_rule = false; ///< It is a guard whatever the buffers' lengths.
    bool ends_loop = false;
    bool is_upper_bound = false;
    bool by_block = false; ///< The index depends on blockIdx.
    /// It is also a guard if one of these origins has just that many bytes.
    std::vector<std::pair<std::uint32_t, std::uint64_t>> spans;
    std::vector<std::uint32_t> written_origins; ///< Written only by threads that pass.
    std::uint8_t axes = 0;                      ///< Bit 0, 1, 2: the index depends on x, y, z.
    /// For the `a` of `if (a && b) return`, the slot of `b`: it turns a thread away only if that does too.
    std::optional<std::uint32_t> second_half;
};

/// A stretch of straight-line code, which `__gl_step` counts.
struct StepPlan {
    std::vector<std::uint32_t> lines; ///< In KernelPlan::lines.
};

struct KernelPlan {
    std::string body;               ///< A device function `void (ptr context, ptr arguments)`.
    std::vector<OriginUse> origins; ///< Parameters first, in order.
    std::vector<GuardPlan> guards;
    std::vector<std::pair<std::uint32_t, AddressPattern>> addresses; ///< By origin, for the buffers' shapes.
    std::vector<StepPlan> steps;
    std::vector<LineCount> lines;
    std::uint64_t frame_bytes = 0;            ///< Local arrays.
    bool writes_unknown = false;              ///< It stores through a pointer whose origin only `__gl_resolve` knows.
    std::optional<ValueType> unknown_element; ///< What it accesses through such pointers, first of all.
    bool has_calls = false;                   ///< Recursion or function pointers kept some code out of `body`.
    bool has_fence = false;
    bool uses_heap = false;
    std::optional<Diagnostic> gpu_only; ///< Why the simulator cannot run it: inline PTX that was not translated.
};

struct CostPlan;

struct Evidence;

struct DevicePlan {
    std::string bitcode;       ///< NVPTX IR with the calls of hooks.h, no debug information, and no kernel entries.
    std::string plain_bitcode; ///< The module as Clang made it, for running untouched.
    std::vector<KernelPlan> kernels;
    std::vector<Origin> origins;
    std::map<std::uint32_t, std::uint32_t> origin_of_site; ///< For the accesses that have just one.
    std::shared_ptr<Evidence> evidence;                    ///< See evidence.h.
    std::uint64_t dynamic_shared_offset = 0;
    bool has_function_pointers = false;
    std::shared_ptr<const CostPlan> cost; ///< Null unless `bitcode` has the hooks that count costs.
    /// Functions that nothing defines, with the first line that needs each.
    std::vector<std::pair<std::string, Location>> external_functions;
};

struct DeviceCode {
    DeviceModule module;
    std::shared_ptr<const DevicePlan> plan;
};

} // namespace gridlens
