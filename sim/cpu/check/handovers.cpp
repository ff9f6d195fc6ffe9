#include "sim/cpu/check/handovers.h"

#include "sim/trace/dim3.h"

#include <algorithm>

namespace gridlens::cpu {
namespace {

bool precedes(Stamp access, const Fence& fence, bool on_this_log) {
    if (access.clock < fence.block_clock) return true;
    if (access.thread / warp_size == fence.thread / warp_size && access.clock < fence.warp_clock) return true;
    // The atomic that passes a fence on comes after that fence, yet before whoever reads it.
    return access.thread == fence.thread && (access.clock < fence.own_clock || on_this_log);
}

} // namespace

bool learn(Knowledge& knowledge, Prefix prefix) {
    const auto place = std::ranges::lower_bound(knowledge, prefix.log, {}, &Prefix::log);
    if (place == knowledge.end() || place->log != prefix.log) {
        knowledge.insert(place, prefix);
        return true;
    }
    return std::exchange(place->length, std::max(place->length, prefix.length)) < prefix.length;
}

void Handovers::release(std::uint64_t address, const Fence& fence, const Knowledge& known_at_fence) {
    const auto [place, is_new] = log_at_.try_emplace(address, static_cast<std::uint32_t>(logs_.size()));
    if (is_new) logs_.emplace_back().address = address;
    Log& log = logs_[place->second];
    auto& of_block = log.by_block[fence.block];
    // A thread that spins passes on the same fences, one of each scope, again and again.
    for (std::size_t back = 1; back <= std::min<std::size_t>(2, of_block.size()); ++back) {
        if (of_block[of_block.size() - back].second == fence) return;
    }
    of_block.emplace_back(log.length, fence);
    for (const Prefix prefix : known_at_fence) {
        if (prefix.log != place->second) log.inherited.push_back({log.length, prefix, fence.block, fence.block_only});
    }
    ++log.length;
    entries_ += 1 + known_at_fence.size();
}

void Handovers::acquire(std::uint64_t address, Knowledge& knowledge) const {
    if (const auto found = log_at_.find(address); found != log_at_.end()) {
        learn(knowledge, {found->second, logs_[found->second].length});
    }
}

bool Handovers::covers(const Knowledge& knowledge, std::uint32_t block, Stamp access, std::uint64_t address) {
    ++searches_;
    // With each prefix goes the block that read it: a fence of block scope reaches no other.
    std::vector<std::pair<Prefix, std::uint32_t>> pending;
    for (const Prefix prefix : knowledge) pending.emplace_back(prefix, block);
    for (std::size_t next = 0; next < pending.size(); ++next) {
        const auto [prefix, reader] = pending[next];
        Log& log = logs_[prefix.log];
        const std::uint32_t searched = log.visited_by == searches_ ? log.visited_length : 0;
        if (prefix.length <= searched && reader != access.block) continue;
        log.visited_by = searches_;
        log.visited_length = std::max(searched, prefix.length);

        if (const auto found = log.by_block.find(access.block); found != log.by_block.end()) {
            const bool on_this_log = access.signals != 0 && log.address == address;
            for (auto entry = found->second.rbegin(); entry != found->second.rend(); ++entry) {
                const auto& [index, fence] = *entry;
                const bool reaches = index < prefix.length && (!fence.block_only || fence.block == reader);
                if (reaches && precedes(access, fence, on_this_log)) return true;
            }
        }
        if (prefix.length <= searched) continue;
        for (const Inherited& inherited : log.inherited) {
            if (inherited.index >= searched && inherited.index < prefix.length &&
                (!inherited.block_only || inherited.block == reader))
                pending.emplace_back(inherited.prefix, inherited.block);
        }
    }
    return false;
}

} // namespace gridlens::cpu
