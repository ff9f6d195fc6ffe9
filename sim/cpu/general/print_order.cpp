#include "sim/cpu/general/print_order.h"

#include <algorithm>

namespace gridlens::cpu {

void PrintOrder::rearrange(std::string& text) {
    struct Queue {
        std::size_t next, end;
    };
    std::vector<Queue> queues;
    for (std::size_t at = 0; at < prints_.size(); ++at) {
        if (at == 0 || prints_[at].thread != prints_[at - 1].thread) queues.push_back({at, at});
        ++queues.back().end;
    }

    std::string arranged;
    // Sites are numbered in the order of the code. Going on from the last one keeps a loop's passes apart.
    for (std::uint32_t from = 0; !queues.empty();) {
        const auto distance = [&](const Queue& queue) { return prints_[queue.next].site - from; };
        const std::uint32_t site = prints_[std::ranges::min(queues, {}, distance).next].site;
        for (Queue& queue : queues) {
            const Print& print = prints_[queue.next];
            if (print.site != site) continue;
            arranged.append(text, print.start, print.end - print.start);
            ++queue.next;
        }
        std::erase_if(queues, [](const Queue& queue) { return queue.next == queue.end; });
        from = site + 1;
    }
    text.replace(prints_.front().start, arranged.size(), arranged);
    prints_.clear();
}

} // namespace gridlens::cpu
