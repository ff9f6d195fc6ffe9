// What the threads' colours can mean. The key, the menu, `--colour` and the legend all read the one table.
#pragma once

#include "sim/trace/trace.h"

#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace gridlens {

/// A row of `colour_rules()`. The first suits every launch, and stands in where another does not.
enum class ColourMode : std::uint8_t { Element };

enum class ColourScale : std::uint8_t {
    Elements,   ///< A ramp that the buffers share, so that a thread has the colour of its element.
    Ramp,       ///< For amounts.
    Values,     ///< Greys, by what an element holds. Buffers show as images and bars.
    Categories, ///< For names: neighbours differ, and colours repeat.
};

/// It outlives the colourings that are made of it.
struct ColouredLaunch {
    const Program& program;
    const Launch& launch;
    std::uint64_t started_blocks = 0;
    /// 0 for the block that started first.
    std::function<std::uint64_t(std::uint64_t block)> start_rank;
};

struct Shade {
    double number = 0;            ///< Written on the thread.
    double place = 0;             ///< From 0 to 1 on a ramp; else the category.
    std::optional<double> across; ///< For an element of a matrix, from 0 to 1 along its row.
};

/// One mode, worked out for one launch.
struct Colouring {
    std::string legend;
    double widest = 0; ///< The number that takes most room.
    /// Of a thread that worked; empty where it has none. Called for every thread on view, in every frame.
    std::function<std::optional<Shade>(ThreadId id, const ThreadCell& cell)> value;
    std::string (*text)(double number) = [](double number) {
        return std::to_string(static_cast<std::int64_t>(number));
    };
    /// The thread whose colour a block has from afar. If null, the first that worked.
    std::uint32_t (*stand_in)(const Launch& launch, std::uint64_t block) = nullptr;
};

struct ColourRule {
    std::string_view name; ///< For `--colour`, and a lesson's Colour line.
    const char* label;     ///< Follows "By" in the menu. Pass it through tr().
    ColourScale scale;
    bool (*supports)(const Launch& launch);
    /// Called once for a launch that it supports.
    Colouring (*study)(const ColouredLaunch& coloured);
    /// The error for a picture of a launch that it does not support. If null, that is coloured by element.
    const char* refusal = nullptr;
    bool needs_costs = false; ///< A run that counts costs would make a launch support it.
};

std::span<const ColourRule> colour_rules();
const ColourRule& colour_rule(ColourMode mode);
/// These two are in the table's order.
std::vector<ColourMode> colour_modes();
std::span<const std::string_view> colour_names();
/// Element, for a name that is not in the table.
ColourMode colour_named(std::string_view name);

/// For each of a block's warps, the percentage of lane steps lost to divergence; empty where that was not counted.
std::span<const std::uint8_t> idle_shares(const Launch& launch, std::uint64_t block);

/// A thread's element in the buffer that colours the grid, if it has one.
Touch coloured_touch(const Launch& launch, const ThreadCell& cell);
/// Where an element lies on the ramp, and in its row.
Shade element_shade(const Buffer& buffer, std::uint64_t element);

} // namespace gridlens
