#include "sim/cpu/general/replay.h"

#include <algorithm>

namespace gridlens::cpu {

Replay::Replay(LaunchRun& run, const std::function<std::uint64_t(std::uint64_t)>& block_at)
    : run_(run), survey_(*run.survey), checks_global_(survey_.doubts_global), checks_shared_(survey_.doubts_shared) {
    // All that may be written is checked or none of it, since a lost update is told by the thread's latest read.
    bool shared_has_faults = false;
    for (std::uint32_t origin = 0; origin < run.target_count(); ++origin) {
        checks_global_ |= survey_.has_faults[origin] && run.target(origin).watch != nullptr;
        shared_has_faults |= survey_.has_faults[origin] && run.target(origin).space == Space::Shared;
    }
    checks_global_ &= run.tracks_races;
    checks_shared_ = (checks_shared_ || shared_has_faults) && run.tracks_races;
    if (checks_global_) run.blocks_signal = false;

    bool may_settle = checks_shared_ && !shared_has_faults && survey_.only_barriers_wait;
    for (std::uint32_t origin = 0; origin < run.target_count(); ++origin) {
        const Target& target = run.target(origin);
        const bool is_checked = survey_.has_faults[origin] || (checks_global_ && target.watch != nullptr);
        has_global_atomics_ |= target.watch != nullptr && target.watch->has_atomics;
        skipping_all_.push_back(target.to_storage);
        skipping_shared_.push_back(is_checked ? no_shortcut : target.to_storage);
        checking_shared_.push_back(checks_shared_ && target.space == Space::Shared ? no_shortcut
                                                                                   : skipping_shared_.back());
        // Unset reads on one line are one finding, whose counts could not be told apart.
        may_settle &= !(is_checked && target.may_be_unset && target.was_read);
        if (checks_global_ && target.watch != nullptr)
            target.watch->written = target.watch->contested = ByteSet(target.size);
    }
    for (std::uint64_t rank = 0; may_settle && rank < run.launch.grid.count(); ++rank) {
        const std::uint32_t number = survey_.blocks[rank].shared_pattern;
        if (number >= patterns_.size()) patterns_.resize(number + 1);
        patterns_[number].lowest_block = std::min(patterns_[number].lowest_block, block_at(rank));
    }
}

std::vector<Replay::Mistake> Replay::shared_mistakes() const {
    std::vector<Mistake> found;
    for (std::size_t number = 0; number < run_.races.size(); ++number) {
        const RaceLog::Entry& entry = run_.races[number];
        if (entry.witness.region->space != Space::Shared) continue;
        // Another block may write other values there, which would tell more.
        const std::uint64_t may_rise = entry.witness.kind != RaceKind::LostUpdate ? entry.same_values : 0;
        found.push_back({true,
                         number,
                         entry.threads.count,
                         {entry.threads.first.size(), entry.elements.size(),
                          static_cast<std::uint64_t>(entry.witness.kind), entry.crosses_warps ? 1U : 0U, may_rise}});
    }
    for (std::size_t number = 0; number < run_.incidents.size(); ++number) {
        const IncidentLog::Entry& entry = run_.incidents[number];
        if (entry.first.kind == IncidentKind::UnsetRead)
            found.push_back({false, number, entry.threads.count, {entry.threads.first.size()}});
    }
    return found;
}

bool Replay::is_settled(record::BlockStart start) const {
    if (patterns_.empty()) return false;
    const Pattern& pattern = patterns_[survey_.blocks[start.rank].shared_pattern];
    // The witness of an unset read is the lowest thread, in any order.
    return pattern.settled_in == revision_ && start.block != pattern.lowest_block;
}

bool Replay::is_bare(record::BlockStart start) const {
    return !checks_global_ && !survey_.blocks[start.rank].has_faults && (!checks_shared_ || is_settled(start));
}

bool Replay::is_independent(std::uint64_t rank) const {
    return !has_global_atomics_ && !patterns_.empty() &&
           !patterns_[survey_.blocks[rank].shared_pattern].may_see_leftovers;
}

const std::int64_t* Replay::start_block(record::BlockStart start, bool calls_every_hook) {
    start_ = start;
    if (patterns_.empty()) return checking_shared_.data();
    if (!is_settled(start) || calls_every_hook) {
        run_.saw_leftovers = false;
        before_ = shared_mistakes();
        return checking_shared_.data();
    }
    for (const Mistake& added : patterns_[survey_.blocks[start.rank].shared_pattern].added)
        (added.is_race ? run_.races[added.entry].threads : run_.incidents[added.entry].threads).count += added.threads;
    return skipping_shared_.data();
}

void Replay::end_block() {
    const Survey::Block& block = survey_.blocks[start_.rank];
    if (run_.options.records && run_.options.checks != Checks::None) run_.picture.add_block(start_, block.shape);
    const std::optional<std::vector<Mistake>> before = std::exchange(before_, std::nullopt);
    if (!before) return;
    std::vector<Mistake> added = shared_mistakes();
    if (!std::ranges::equal(*before, added, {}, &Mistake::details, &Mistake::details)) {
        ++revision_;
    } else if (block.shared_pattern != 0) {
        for (std::size_t number = 0; number < added.size(); ++number)
            added[number].threads -= (*before)[number].threads;
        Pattern& pattern = patterns_[block.shared_pattern];
        pattern.settled_in = revision_;
        pattern.added = std::move(added);
        pattern.may_see_leftovers = run_.saw_leftovers || !run_.tracks_races;
    }
}

} // namespace gridlens::cpu
