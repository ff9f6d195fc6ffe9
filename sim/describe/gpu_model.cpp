#include "sim/describe/gpu_model.h"

#include "sim/trace/dim3.h"

#include <algorithm>
#include <string>

namespace gridlens {
namespace {

constexpr auto gpu_model_table = std::to_array<GpuModel>({
    {"v100", "V100", 70, 80, 64, 32, 98304, 1530000, 877000, 4096, 6291456},
    {"t4", "T4", 75, 40, 32, 16, 65536, 1590000, 5001000, 256, 4194304},
    {"a100", "A100", 80, 108, 64, 32, 167936, 1410000, 1215000, 5120, 41943040},
    {"rtx3060", "RTX 3060", 86, 28, 48, 16, 102400, 1777000, 7501000, 192, 2359296},
    {"rtx4090", "RTX 4090", 89, 128, 48, 24, 102400, 2520000, 10501000, 384, 75497472},
    {"l4", "L4", 89, 58, 48, 24, 102400, 2040000, 6251000, 192, 50331648},
    {"h100", "H100", 90, 132, 64, 32, 233472, 1980000, 2619000, 5120, 52428800},
    {"b200", "B200", 100, 148, 64, 32, 233472, 1965000, 3996000, 7680, 132644864},
    {"rtx5090", "RTX 5090", 120, 170, 48, 24, 102400, 2407000, 14001000, 512, 100663296},
});

std::uint64_t in_units_of(std::uint64_t value, std::uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

} // namespace

std::span<const GpuModel> gpu_models() {
    return gpu_model_table;
}

const GpuModel* find_gpu_model(std::string_view name) {
    if (name.empty()) name = "h100";
    for (const GpuModel& model : gpu_model_table) {
        if (name == model.name || name == "sm_" + std::to_string(model.capability)) return &model;
    }
    return nullptr;
}

const GpuModel& gpu_model_named(std::string_view name) {
    const GpuModel* found = find_gpu_model(name);
    return found != nullptr ? *found : *find_gpu_model("");
}

Occupancy occupancy_of(const GpuModel& model, const BlockNeeds& needs) {
    constexpr std::uint64_t most_threads = 1024, register_unit = 256, schedulers = 4;
    if (needs.threads == 0 || needs.threads > most_threads) return {};
    const std::uint64_t warps = in_units_of(needs.threads, warp_size) / warp_size;
    const std::uint64_t registers_a_warp =
        in_units_of(std::uint64_t{std::max(needs.registers, 1U)} * warp_size, register_unit);
    const std::uint64_t shared =
        in_units_of(std::min<std::uint64_t>(needs.shared_bytes, 1U << 30) + model.reserved_shared(),
                    model.capability >= 80 ? 128 : 256);

    Occupancy occupancy{0, static_cast<std::uint32_t>(warps), registers_a_warp * warps, shared};
    // Each of an SM's schedulers has its own part of the registers, and a warp cannot straddle two.
    const std::uint64_t warps_by_registers = registers_an_sm / schedulers / registers_a_warp * schedulers;
    occupancy.blocks_allowed = {static_cast<std::uint32_t>(model.warps_an_sm / warps),
                                static_cast<std::uint32_t>(model.blocks_an_sm),
                                static_cast<std::uint32_t>(warps_by_registers / warps),
                                static_cast<std::uint32_t>(model.shared_an_sm / std::max<std::uint64_t>(shared, 1))};
    const auto* const least = std::ranges::min_element(occupancy.blocks_allowed);
    occupancy.blocks = *least;
    occupancy.limit = static_cast<SmResource>(least - occupancy.blocks_allowed.data());
    return occupancy;
}

} // namespace gridlens
