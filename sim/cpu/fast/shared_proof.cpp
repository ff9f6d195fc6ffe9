#include "sim/cpu/fast/shared_proof.h"

namespace gridlens::cpu {

SharedProof::SharedProof(const std::uint8_t* memory, std::uint64_t bytes, const MemoryUse& use, std::uint64_t threads,
                         GroupShape shape, SharedPatterns* patterns)
    : memory_(reinterpret_cast<std::uint64_t>(memory)), bytes_(bytes), use_(use), shape_(shape), patterns_(patterns),
      expected_(&no_step) {
    clock_.span = MarkClock::span_for(threads);
    reset_marks();
}

void SharedProof::reset_marks() {
    marks_ = {};
    marks_.start_launch(bytes_, use_);
    next_number_ = 1;
    clock_ = {.next_number = &next_number_, .span = clock_.span, .forgets_blocks = true};
}

void SharedProof::start_block() {
    if (!std::exchange(is_following_, true)) steps_.push_back(no_step);
    expected_ = steps_.data();
}

std::uint32_t SharedProof::pattern() {
    if (is_following_ && *expected_ == no_step) return pattern_;
    if (is_following_) catch_up();
    return pattern_ = is_keeping_ ? patterns_->number_of(steps_, memory_) : 0;
}

LaneAccess SharedProof::access_in(const AccessStep& step) const {
    const SharedTag tag = read_shared_tag(step.tag);
    return {static_cast<Shadow::Kind>(tag.kind), tag.first, step.lanes, step.address - memory_, tag.stride, tag.size};
}

void SharedProof::catch_up() {
    steps_.resize(static_cast<std::size_t>(expected_ - steps_.data()));
    expected_ = &no_step;
    is_following_ = false;
    is_keeping_ = true;
    if (next_number_ > 1U << 31) reset_marks();
    clock_.tick(Tick::Block);
    for (const AccessStep& step : steps_) {
        if (step.lanes == 0) {
            clock_.tick(static_cast<Tick>(step.tag));
        } else {
            for_each_piece(shape_, access_in(step), step.gap,
                           [&](const LaneAccess& row) { prove(marks_, clock_, row); });
        }
    }
}

SharedProof::Result SharedProof::check_scattered_atomics(std::uint32_t first, LaneMask lanes,
                                                         const LaneValues& scratch) {
    if (is_following_) catch_up();
    is_keeping_ = false;
    LaneMask unset = 0;
    const bool in_doubt = prove_scattered_atomics(marks_, clock_, first, lanes, scratch, memory_, unset);
    return {in_doubt, {unset, unset}};
}

SharedProof::Result SharedProof::depart(const AccessStep& step) {
    if (is_following_) catch_up();
    Result result;
    if (step.lanes == 0) {
        clock_.tick(static_cast<Tick>(step.tag));
    } else {
        for_each_piece(shape_, access_in(step), step.gap, [&](const LaneAccess& row) {
            const UnsetLanes unset = row.kind != Shadow::Writes ? find_unset(marks_, clock_, row) : UnsetLanes{};
            result.unset.partly |= unset.partly;
            result.unset.wholly |= unset.wholly;
            result.in_doubt |= prove(marks_, clock_, row).in_doubt;
        });
    }
    // Only what passed is kept, so each block is told of its own unset reads.
    const bool has_passed = !result.in_doubt && result.unset.partly == 0;
    is_keeping_ = is_keeping_ && (has_passed || patterns_ != nullptr) && steps_.size() < most_block_steps;
    if (is_keeping_) steps_.push_back(step);
    return result;
}

} // namespace gridlens::cpu
