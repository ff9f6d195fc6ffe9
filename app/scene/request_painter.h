// One request of a warp: its lanes joined to sectors or addresses, or stacked in banks.
#pragma once

#include "app/canvas/canvas.h"
#include "sim/trace/launch.h"

namespace gridlens::view {

/// It is the same for every request of a kind, so that nothing moves while stepping.
float request_height(CostKind kind);
void paint_request(Canvas& canvas, Rect box, const Launch& launch, const WarpRequest& request);
/// How to read the picture.
std::string request_key(CostKind kind);

} // namespace gridlens::view
