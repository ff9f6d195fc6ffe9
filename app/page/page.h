// Writes a run as one HTML file that needs no server, network or display. See docs/page.md.
#pragma once

#include "app/scene/cost_choice.h"
#include "sim/describe/colour_mode.h"

#include <filesystem>
#include <memory>

namespace gridlens::view {

/// No page is larger.
inline constexpr std::size_t largest_page_bytes = 1'000'000;

/// The run that a page sets beside its own.
struct SecondRun {
    std::shared_ptr<const Trace> trace; ///< If null, `why_not` says why.
    std::string own_name, name;         ///< Of the two sides: "forward", "reverse".
    std::string why_not;
    bool differs_only_in_order = false;
};

/// What a page opens on. What is left empty follows the lesson, the findings or the reader's system.
struct PageOptions {
    std::optional<std::uint32_t> launch;
    std::optional<ColourMode> colour;
    std::optional<CostPage> cost_page;
    std::uint32_t cost_line = 0; ///< 0 for the worst.
    bool by_warp = false;
    bool compares = false; ///< Open on the two runs side by side.
    std::string theme;     ///< "dark" or "light"
};

/// Throws std::runtime_error with the cause and the next step, and then leaves any file at `path` as it was.
void export_page(const Trace& trace, const SecondRun& second, const PageOptions& options,
                 const std::filesystem::path& path);

/// Whether the file holds anything but the page of a program that could not start.
bool is_worth_keeping(const std::filesystem::path& path);

} // namespace gridlens::view
