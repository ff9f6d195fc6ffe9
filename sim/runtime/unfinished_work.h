// The memory that work is using until the host waits for it. Finds races between streams, and with host code.
#pragma once

#include "sim/device/allocation.h"
#include "sim/device/footprint.h"
#include "sim/device/host_hooks.h"
#include "sim/runtime/deed.h"

#include <memory>

namespace gridlens::runtime {

class Runtime;

class UnfinishedWork {
public:
    explicit UnfinishedWork(Runtime& runtime) : runtime_(runtime) {}

    /// Compares the work with all that `before` does not cover.
    void add(const Deed& deed, const StreamClock& before, std::vector<Footprint> footprints);
    void forget_finished();
    void forget(const Allocation& allocation) { uses_.erase(allocation.id); }

    /// Returns addresses around these that need no check for such an access, until more work is added.
    Range check_host_access(Range addresses, HostAccess access, Location where);

private:
    struct Pending {
        Deed deed;
        StreamClock clock; ///< Itself and all before it; kept only if the host can see its memory.
        bool host_was_told = false;
    };
    struct Use {
        std::shared_ptr<Pending> by;
        Footprint bytes;
    };

    void compare(const Use& earlier, const Use& later);
    void report_host_access(const Use& use, std::uint64_t offset, HostAccess access, Location where);
    void watch(const Use& use) const;

    Runtime& runtime_;
    std::map<std::uint32_t, std::vector<Use>> uses_; ///< By allocation, the oldest first.
};

} // namespace gridlens::runtime
