// Turns what a kernel recorded on the GPU into the launch's picture, stories and findings.
#pragma once

#include "cuda/gpu_code.h"
#include "cuda/origin_map.h"
#include "sim/record/picture.h"

namespace gridlens::gpu {

/// A finished kernel's recording, most of which is still in the GPU's memory.
struct Recorded {
    const record::LaunchSetting& setting;
    const recording::Launch& layout;
    recording::Counters counters;
    std::vector<std::uint32_t> steps; ///< Of recording::Launch::steps.
    OriginMap& origins;
    record::Picture& picture;
    Launch& launch;

    /// The step counts of one block's threads; empty if they were not recorded.
    std::span<const std::uint32_t> steps_of(std::uint64_t block) const {
        const std::uint64_t count = steps.empty() ? 0 : launch.block.count() * layout.step_count;
        return std::span(steps).subspan(block * count, count);
    }
};

void read_picture(Recorded& recorded);
/// Returns `printed` without the tags that tie each piece of it to its event.
std::string read_stories(Recorded& recorded, std::string_view printed);
std::string without_tags(std::string_view printed);
/// Adds the findings, the error and the text of invalid accesses and failed asserts.
void read_faults(Recorded& recorded, const GpuCode& code, LaunchOutcome& outcome);

} // namespace gridlens::gpu
