// Shuffles, votes and __syncwarp, for lanes that are in step already. Anything that the general engine might have to
// wait for, or to report, is a doubt.
#include "sim/cpu/engine/warp_rules.h"
#include "sim/cpu/fast/block_worker.h"

#include <cstring>

namespace gridlens::cpu {
namespace {

constexpr const char* missing_lanes = tr_later("a warp function that not all of its lanes reach");

WarpOperation warp_operation_in(std::uint32_t flags) {
    return static_cast<WarpOperation>(flags & 0xff);
}

void set_result(LaneValues& scratch, std::uint32_t lane, std::uint32_t result) {
    std::memcpy(scratch.values.data() + lane * sizeof result, &result, sizeof result);
}

/// Returns the lanes that were read.
template <WarpOperation operation>
std::uint32_t shuffle(LaneValues& scratch, std::uint32_t start, std::uint32_t lanes, bool same_operands) {
    std::uint32_t sources = 0;
    const auto take = [&](std::uint32_t lane, std::uint32_t operand, std::uint32_t clamp) {
        const std::uint32_t source = shuffle_source(operation, lane, operand, clamp);
        sources |= 1U << source;
        set_result(scratch, start + lane, scratch.words[start + source]);
    };
    if (same_operands && lanes == ~0U) {
        const std::uint32_t operand = scratch.operands[1][start], clamp = scratch.operands[2][start];
        if (operation == WarpOperation::Down &&
            (clamp & 0x1f1f) == 31) { // The usual reduction: the values move as one.
            const std::uint32_t distance = operand & 31;
            std::uint8_t* results = scratch.values.data() + std::size_t{4} * start;
            std::memcpy(results, &scratch.words[start], std::size_t{4} * warp_size);
            std::memcpy(results, &scratch.words[start + distance], std::size_t{4} * (warp_size - distance));
            return lanes;
        }
        for (std::uint32_t lane = 0; lane < warp_size; ++lane) take(lane, operand, clamp);
        return lanes;
    }
    for_each_lane(lanes,
                  [&](int lane) { take(lane, scratch.operands[1][start + lane], scratch.operands[2][start + lane]); });
    return sources;
}

} // namespace

void BlockWorker::meet(std::uint32_t site, std::uint32_t flags, std::uint32_t start, std::uint32_t lanes) {
    const WarpOperation operation = warp_operation_in(flags);
    if (is_shuffle(operation)) {
        static constexpr std::array shuffles{shuffle<WarpOperation::Index>, shuffle<WarpOperation::Up>,
                                             shuffle<WarpOperation::Down>, shuffle<WarpOperation::Butterfly>};
        const auto perform = shuffles[static_cast<int>(operation) - static_cast<int>(WarpOperation::Index)];
        if ((perform(scratch_, start, lanes, (flags & group_hooks::same_operands) != 0) & ~lanes) != 0)
            doubt(tr_later("a shuffle from a lane that takes no part"), site);
        return;
    }
    if (operation == WarpOperation::Sync) return;
    const auto value_of = [&](int lane) -> std::uint64_t {
        return (flags & group_hooks::wide_values) != 0 ? scratch_.addresses[start + lane]
                                                       : scratch_.words[start + lane];
    };
    const std::uint32_t vote =
        vote_result(operation, lanes, lanes_that(lanes, [&](int lane) { return value_of(lane) != 0; }));
    for_each_lane(lanes, [&](int lane) {
        const auto matches = [&](int other) { return value_of(other) == value_of(lane); };
        set_result(scratch_, start + lane, operation == WarpOperation::MatchAny ? lanes_that(lanes, matches) : vote);
    });
}

void BlockWorker::meet_in_warps(const Group& group, std::uint32_t site, std::uint32_t flags, LaneMask lanes,
                                LaneMask elsewhere) {
    const WarpOperation operation = warp_operation_in(flags);
    order_.has_rounds = true;
    for (std::uint32_t start = 0; start < group.threads; start += warp_size) {
        const auto active = static_cast<std::uint32_t>(lanes >> start),
                   away = static_cast<std::uint32_t>(elsewhere >> start);
        if (active == 0) continue;
        const std::uint32_t warp = (group.first.flat + start) / warp_size;
        const std::uint32_t* masks = scratch_.operands[0].data() + start;
        std::uint32_t meeting = active;
        if (operation == WarpOperation::ActiveMask) {
            // Once lanes have parted, the general engine's answer depends on which of them comes last.
            if (away != 0 || (order_.parted_warps >> warp & 1) != 0) doubt(missing_lanes, site);
            meet(site, flags, start, active);
        }
        for (std::uint32_t left = active; left != 0 && operation != WarpOperation::ActiveMask; left &= ~meeting) {
            const std::uint32_t mask = masks[std::countr_zero(left)];
            if ((flags & group_hooks::same_operands) == 0)
                meeting = lanes_that(left, [&](int lane) { return masks[lane] == mask; });
            if ((mask & (active | away)) != meeting) doubt(missing_lanes, site);
            meet(site, flags, start, meeting);
        }
        const bool is_whole = meeting == static_cast<std::uint32_t>(group.lanes >> start);
        if (is_whole && operation == WarpOperation::Sync) tick(Tick::WarpSync);
        if (is_whole && order_.rounds[warp] + 1 < most_rounds) {
            ++order_.rounds[warp];
        } else {
            order_.parted_warps |= 1U << warp;
        }
    }
}

} // namespace gridlens::cpu
