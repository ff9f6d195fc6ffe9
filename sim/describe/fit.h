// How many blocks a launch needs to give each element a thread.
#pragma once

#include "sim/trace/trace.h"

#include <array>

namespace gridlens {

/// The size of the data along one axis; 0 if it is not known.
struct Extent {
    std::uint64_t length = 0;
    std::string name;       ///< The argument or macro that gives it, if one does.
    std::uint64_t tile = 0; ///< The elements that a block covers, where the code fixes that; else its threads do.
};
using Extents = std::array<Extent, 3>;

/// From the limits of guards on a plain index; failing that, from the shape of the buffer that colours the grid.
std::optional<Extents> data_extents(const Program& program, const Launch& launch);

/// An axis of unknown extent keeps its size in `grid`.
Dim3 fitted_grid(const Extents& extents, Dim3 grid, Dim3 block);

} // namespace gridlens
