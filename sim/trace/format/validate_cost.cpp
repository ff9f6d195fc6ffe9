#include "sim/trace/format/validate.h"

#include <algorithm>
#include <bit>

namespace gridlens {
namespace {

constexpr std::int64_t farthest_lane_offset = std::int64_t{1} << 56;

void require_of_cost(bool holds, const char* problem) {
    if (!holds) throw BadData(problem);
}

void check_warp_request(const WarpRequest& request, const Launch& launch, const Program& program) {
    require_of_cost(request.site < program.sites.size(), "a request names a missing site");
    require_of_cost(request.buffer == no_buffer || request.buffer < launch.buffers.size(),
                    "a request names a missing buffer");
    require_of_cost(request.block < launch.grid.count() &&
                        std::uint64_t{request.warp} * warp_size < launch.block.count(),
                    "a request names a warp outside its launch");
    require_of_cost(request.lanes != 0 &&
                        request.offsets.size() == static_cast<std::size_t>(std::popcount(request.lanes)),
                    "a request has the wrong number of addresses");
    require_of_cost(
        std::ranges::all_of(request.offsets,
                            [](std::int64_t at) { return -farthest_lane_offset <= at && at <= farthest_lane_offset; }),
        "a request's address is out of range");
    require_of_cost(std::has_single_bit(request.size) && request.size <= 16 && request.start < 128 &&
                        request.ideal <= request.cost && request.cost <= warp_size && request.lanes_together >= 8 &&
                        request.lanes_together <= warp_size,
                    "a request's size or cost is impossible");
}

} // namespace

void validate(const LaunchCost& cost, const Launch& launch, const Program& program) {
    require_of_cost(launch.refusal.empty(), "a refused launch has costs");
    for (const SiteCost& site : cost.sites) {
        check_warp_request(site.worst, launch, program);
        require_of_cost(site.totals.requests != 0 && site.totals.ideal <= site.totals.cost,
                        "a site's cost is impossible");
    }
    for (const WarpRequest& request : cost.requests) check_warp_request(request, launch, program);
    require_of_cost(std::ranges::is_sorted(cost.requests, {}, &WarpRequest::site) &&
                        std::ranges::is_sorted(cost.whole_blocks),
                    "requests are out of order");
    for (const LineLanes& line : cost.lines) validate(Location{line.file, line.line}, program);
    for (const BufferCost& buffer : cost.buffers) {
        require_of_cost(buffer.buffer < launch.buffers.size(), "a cost names a missing buffer");
        std::uint64_t previous_end = 0;
        for (const ReadRun& run : buffer.runs) {
            require_of_cost(previous_end <= run.begin && run.begin < run.end &&
                                run.end <= launch.buffers[buffer.buffer].length,
                            "a buffer's reads are out of order or out of range");
            previous_end = run.end;
        }
    }
    require_of_cost(std::ranges::all_of(cost.idle_share, [](std::uint8_t share) { return share <= 100; }),
                    "a share is above 100%");
}

} // namespace gridlens
