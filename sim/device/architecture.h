// The compute capability that device code is compiled for.
#pragma once

namespace gridlens {

struct Architecture {
    int number = 90; ///< 75 for compute capability 7.5. The default is what the simulator reports.
    bool operator==(const Architecture&) const = default;
};

} // namespace gridlens
