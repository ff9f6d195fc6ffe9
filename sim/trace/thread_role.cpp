#include "sim/trace/thread_role.h"

namespace gridlens {

void count_roles(Launch& launch) {
    if (launch.handled || launch.colour_buffer == no_buffer) return;
    std::vector<std::uint64_t> uses(launch.patterns.size());
    for (const BlockRecord& block : launch.blocks) {
        if (block.pattern < uses.size()) ++uses[block.pattern];
    }
    std::uint64_t worked = 0, handled = 0, helpers = 0;
    for (std::size_t pattern = 0; pattern < uses.size(); ++pattern) {
        for (const ThreadCell& cell : launch.patterns[pattern].threads) {
            if (cell.state != ThreadState::Worked) continue;
            worked += uses[pattern];
            if (role_of(launch, cell) == ThreadRole::Handler) handled += uses[pattern];
            if (role_of(launch, cell) == ThreadRole::Helper) helpers += uses[pattern];
        }
    }
    if (worked != launch.counts.worked) return;
    launch.handled = handled;
    launch.helpers = helpers;
}

} // namespace gridlens
