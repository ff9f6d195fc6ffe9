// The sentences that sum up a launch, for the window, the pictures and the terminal alike.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens {

/// "21 of 24 threads handled an element. The guard i < n stopped 3."
std::string summary_sentence(const Program& program, const Launch& launch);

/// "Any block order gives this result: no block touches what another writes." Empty for a refused launch.
std::string verdict_line(const Launch& launch);

/// "discount<<<3, 8>>>(price, sale, 21)"
std::string launch_text(const Program& program, const Launch& launch);

/// "3", or "(2, 1)" with as many coordinates as `shape` has dimensions.
std::string position_text(Dim3 shape, std::uint64_t flat);

/// "Block 2, thread 3"
std::string thread_name(const Launch& launch, ThreadId id);

/// "sale[19]", or "image[47] (row 2, column 5)" if `with_row` and the buffer is a matrix.
/// An array that the source declares with several sides reads "tile[6][5]".
std::string element_name(const Buffer& buffer, std::int64_t element, bool with_row = false);

/// "float[5][6][10]"
std::string type_text(const Buffer& buffer);

/// "forward"
std::string order_name(const Order& order);
/// "simulator, reverse order", or the GPU's name.
std::string run_name(const Trace& trace, std::uint32_t launch);

/// The block order that was asked for in a launch.
const Order& order_of(const Request& request, std::uint32_t launch);

/// Saturates, since a refused launch may have any size.
std::uint64_t thread_total(const Launch& launch);

} // namespace gridlens
