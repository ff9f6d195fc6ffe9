// Which architecture a request's device code is compiled for.
#pragma once

#include "sim/device/architecture.h"
#include "sim/trace/request.h"

#include <map>

namespace gridlens::process {

class Architectures {
public:
    /// That of the request's GPU. The simulator's if there is none to be had, which the run then explains.
    Architecture of(const Request& request);

private:
    std::map<std::uint32_t, Architecture> gpus_; ///< By number.
};

} // namespace gridlens::process
