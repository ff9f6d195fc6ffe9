// Traces for the tests of the picture: real ones, and made-up ones too large to run.
#pragma once

#include "app/scene/stage.h"

namespace gridlens::testing {

using SharedTrace = std::shared_ptr<const Trace>;

/// Runs a bare kernel or a program on the simulator. `options` are as on the command line, divided by spaces.
SharedTrace run_source(const std::string& source, const std::string& options = "", std::optional<Focus> focus = {});

/// 21 prices in 3 blocks of 8.
SharedTrace run_discount(const std::string& options = "");
/// A tree reduction of 1, 2, ... 128, in 2 blocks of 64.
SharedTrace run_reduction();

/// Blocks of 256 that each write their own elements. Thread 7 of `faulty` faults; those from `recorded` on are left
/// out.
SharedTrace regular_launch(std::uint32_t blocks, std::uint32_t faulty, std::uint32_t recorded);

struct Painted {
    view::DisplayList list;
    view::StageMap map;

    std::vector<view::Shape> shapes(view::Mark mark) const;
    std::vector<view::Mosaic::Tile> tiles() const;
    bool says(std::string_view text) const;
};
Painted paint(const view::Scene& scene);

} // namespace gridlens::testing
