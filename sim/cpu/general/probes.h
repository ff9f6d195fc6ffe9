// One block's side of the probes of sim/device/evidence.h.
#pragma once

#include "sim/cpu/engine/launch_run.h"
#include "sim/cpu/general/thread.h"

namespace gridlens::cpu {

class Probes {
public:
    explicit Probes(LaunchRun& run);

    void start_block();
    void take(Thread& thread, std::uint32_t number, std::int64_t first, std::uint64_t second);

private:
    /// The latest write to a byte of dynamic shared memory, and the latest before it under another name.
    struct Writers {
        static constexpr std::uint32_t none = ~std::uint32_t{0};
        std::uint32_t latest = none, replaced = none;
    };

    void follow_local(Thread& thread, std::uint32_t number, std::uint64_t offset, std::uint64_t bytes);
    void follow_shared(Thread& thread, std::uint32_t number, std::uint64_t offset, std::uint64_t bytes);
    void report(Thread& thread, ProbeHit hit);

    LaunchRun& run_;
    const Evidence& evidence_;
    std::uint64_t local_bytes_;
    ZeroedArray<std::uint8_t> is_set_; ///< For each thread, for each byte of its local arrays.
    std::vector<Writers> writers_;
};

} // namespace gridlens::cpu
