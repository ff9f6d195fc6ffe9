// A launch's costs added up by line and kind, and put into words.
#pragma once

#include "sim/describe/gpu_model.h"
#include "sim/trace/trace.h"

namespace gridlens {

/// A pass is a wavefront of shared memory. Lanes take turns at an atomic's address.
enum class CostUnit : std::uint8_t { Sectors, Passes, Addresses, Turns };
inline constexpr std::array cost_units{CostUnit::Sectors, CostUnit::Passes, CostUnit::Addresses, CostUnit::Turns};

CostUnit unit_of(CostKind kind);
/// Null unless the launch's costs were counted.
const LaunchCost* counted_cost(const Launch& launch);

/// Some of a launch's sites, such as one line's.
struct SiteCosts {
    std::vector<const SiteCost*> sites;

    CostTotals of(CostKind kind) const;
    CostTotals of(CostUnit unit) const;
    /// The one that is furthest above its ideal in all, else the costliest. Null if there is none.
    const SiteCost* worst() const;
};
SiteCosts all_sites(const LaunchCost& cost);

struct LineCost : SiteCosts {
    LineLanes lanes; ///< It names the line.
};
/// In source order.
std::vector<LineCost> cost_by_line(const Program& program, const LaunchCost& cost);

/// A tenth or more above the ideal. Less comes from the edges of the data.
bool is_wasteful(const CostTotals& totals);
/// A lane's place in its request's `offsets`.
std::optional<std::int64_t> offset_of_lane(const WarpRequest& request, std::uint32_t lane);

/// Empty for a line that the file does not have.
std::string_view text_of_line(const Program& program, Location where);
/// "4" or "4.9"
std::string mean_text(std::uint64_t sum, std::uint64_t count);
/// "4 sectors" or "1.5 passes", a request.
std::string mean_cost_text(CostUnit unit, const CostTotals& totals);
/// The access as the source has it, "in[2 * i]", or else its buffer's name.
std::string access_text(const Program& program, const Launch& launch, const WarpRequest& request);
/// "in[i]: this warp's read fetches 4 sectors, and uses all of them"
std::string request_headline(const Program& program, const Launch& launch, const WarpRequest& request);
/// One for each kind of cost that a launch has.
struct CostPart {
    std::string name, amount, detail; ///< "Global reads", "250 sectors", "ideal 125, in 32 requests"
    CostTotals totals;
};
std::vector<CostPart> cost_parts(const LaunchCost& cost);
/// "Each element of a that is read is read 64 times."
std::string times_read_sentence(const Launch& launch, const BufferCost& buffer);
/// What the figures are and are not.
std::string cost_caveat(const LaunchCost& cost);

/// The model that was asked for, or on a GPU the nearest to it.
const GpuModel& gpu_model_of(const Trace& trace);
BlockNeeds block_needs(const Trace& trace, const Launch& launch);
/// "An SM of the T4 holds 2 of these blocks: 50% of its warps. Shared memory is the limit."
std::string occupancy_sentence(const GpuModel& model, const Occupancy& occupancy);

enum class RegisterSource : std::uint8_t { Assumed, Ptxas, Given };
RegisterSource register_source(const Trace& trace, const Launch& launch);
/// "32 registers a thread (assumed)"
std::string registers_text(std::uint32_t registers, RegisterSource source);

} // namespace gridlens
