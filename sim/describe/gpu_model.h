// The GPUs that the simulator can stand for, and how many blocks of a kernel one of their SMs holds.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace gridlens {

struct GpuModel {
    std::string_view name;  ///< For `--gpu-model`.
    std::string_view label; ///< "RTX 3060"
    int capability;         ///< 86 for compute capability 8.6.
    int sms, warps_an_sm, blocks_an_sm, shared_an_sm;
    int clock_khz, memory_clock_khz, bus_bits, l2_bytes;

    /// The shared memory that CUDA itself takes in each block.
    int reserved_shared() const { return capability >= 80 ? 1024 : 0; }
    int most_shared_a_block() const { return shared_an_sm - reserved_shared(); }
};

inline constexpr std::uint32_t registers_an_sm = 65536, most_registers = 255;
/// A thread's registers where no compiler has told them.
inline constexpr std::uint32_t assumed_thread_registers = 32;

/// By rising capability.
std::span<const GpuModel> gpu_models();
/// Takes a model's name, or "sm_86" for the first of that capability. The empty name is the H100's. Null if unknown.
const GpuModel* find_gpu_model(std::string_view name);
/// The H100 for a name that is not known.
const GpuModel& gpu_model_named(std::string_view name);

struct BlockNeeds {
    std::uint64_t threads = 0;
    std::uint64_t shared_bytes = 0; ///< Static and dynamic.
    std::uint32_t registers = assumed_thread_registers;
};

enum class SmResource : std::uint8_t { Warps, Blocks, Registers, SharedMemory };

struct Occupancy {
    std::uint32_t blocks = 0; ///< That one SM holds at once.
    std::uint32_t warps_a_block = 0;
    /// What a block is given, which is rounded up from what it asks for.
    std::uint64_t registers_a_block = 0, shared_a_block = 0;
    std::array<std::uint32_t, 4> blocks_allowed{}; ///< By each SmResource alone.
    SmResource limit = SmResource::Warps;          ///< The first that allows no more.
};

Occupancy occupancy_of(const GpuModel& model, const BlockNeeds& needs);

} // namespace gridlens
