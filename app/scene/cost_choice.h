// What the cost view is looking at: a page, and on the first a line, an access and one request of a warp.
#pragma once

#include "app/scene/selection.h"
#include "sim/describe/cost_summary.h"

namespace gridlens::view {

enum class CostPage : std::uint8_t { Warp, TimesRead, Launches, Occupancy };
inline constexpr std::array cost_pages{CostPage::Warp, CostPage::TimesRead, CostPage::Launches, CostPage::Occupancy};

/// Names a request in a way that outlives a new run.
struct RequestChoice {
    std::uint64_t block = 0;
    std::uint32_t warp = 0;
    std::vector<std::uint32_t> iteration; ///< The nearest stands in, for a warp that skips it.
    std::uint32_t piece = 0;              ///< Of a struct.
};

struct CostViewState {
    std::optional<CostPage> page; ///< Empty while the grid is on view.
    bool has_every_page = false;  ///< In a picture.
    std::optional<std::uint32_t> site;
    std::optional<RequestChoice> request; ///< Of that site; empty for its worst.
    /// What-ifs for the occupancy, which need no new run.
    std::string gpu_model;
    std::uint32_t registers = 0;
};

/// The choices, looked up in a launch whose costs were counted. It points into the launch.
struct ShownRequest {
    std::vector<LineCost> lines;
    std::optional<std::size_t> line; ///< In `lines`.
    const SiteCost* site = nullptr;  ///< Null for a line with no access.
    RequestChoice choice;
    const WarpRequest* request = nullptr;          ///< Null if that warp makes none, or it is not recorded.
    std::span<const WarpRequest> of_site, of_warp; ///< Those that are recorded.
    std::size_t place = 0;                         ///< In `of_warp`.
    bool is_worst = true, has_whole_block = false;
};

/// The line is the pinned one if the launch ran it, and else the worst.
ShownRequest find_shown_request(const Program& program, const Launch& launch, const CostViewState& state,
                                const Selection& pinned);

/// A line of the kernel's own file. Throws std::runtime_error if the launch did not run it.
Selection select_cost_line(const Program& program, const Launch& launch, std::uint32_t line);

/// `request` is one of `recorded`.
RequestChoice choice_of(std::span<const WarpRequest> recorded, const WarpRequest& request);

} // namespace gridlens::view
