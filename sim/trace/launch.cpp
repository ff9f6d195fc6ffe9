#include "sim/trace/launch.h"

#include <algorithm>

namespace gridlens {

const BlockPattern* Launch::pattern_of(std::uint64_t block_number) const {
    if (block_number >= blocks.size() || blocks[block_number].pattern >= patterns.size()) return nullptr;
    return &patterns[blocks[block_number].pattern];
}

ThreadCell Launch::cell_of(ThreadId id) const {
    const BlockPattern* pattern = pattern_of(id.block);
    if (pattern == nullptr || id.thread >= pattern->threads.size()) return {};
    ThreadCell cell = pattern->threads[id.thread];
    // Unsigned, because a file may hold any numbers.
    const auto rebase = [](Touch& touch, std::int64_t base) {
        if (touch.buffer == no_buffer) return;
        touch.element =
            static_cast<std::int64_t>(static_cast<std::uint64_t>(touch.element) + static_cast<std::uint64_t>(base));
    };
    rebase(cell.write, blocks[id.block].write_base);
    rebase(cell.read, blocks[id.block].read_base);
    return cell;
}

const BlockStory* Launch::story_of(std::uint64_t block_number) const {
    const auto found = std::ranges::lower_bound(stories, block_number, {}, &BlockStory::block);
    return found != stories.end() && found->block == block_number ? &*found : nullptr;
}

std::vector<std::uint64_t> Launch::block_order() const {
    std::vector<std::uint64_t> started;
    for (std::uint64_t number = 0; number < blocks.size(); ++number) {
        if (blocks[number].pattern != BlockRecord::not_run) started.push_back(number);
    }
    std::ranges::sort(started, {}, [this](std::uint64_t number) { return blocks[number].start_rank; });
    return started;
}

} // namespace gridlens
