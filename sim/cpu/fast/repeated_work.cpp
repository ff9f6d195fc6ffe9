#include "sim/cpu/fast/repeated_work.h"

#include "sim/cpu/fast/lane_access.h"

#include <algorithm>

namespace gridlens::cpu {

void RepeatedWork::start_block() {
    is_keeping_ = misses_++ == patience_;
    if (is_keeping_) {
        // Keeping costs time, so a kernel whose blocks differ is tried less and less often.
        if (!std::exchange(has_served_, false)) patience_ *= 2;
        misses_ = 0;
        has_model_ = false;
        steps_.clear();
        reaches_.clear();
    }
    expected_ = has_model_ ? steps_.data() : &no_step;
}

bool RepeatedWork::repeats_first(const AccessStep& step) {
    if ((expected_->tag & ~(opens_origin | needs_hook)) != step.tag || expected_->lanes != step.lanes ||
        expected_->gap != step.gap)
        return false;
    const Reach& reach = *std::ranges::find(reaches_, read_work_tag(step.tag).origin, &Reach::origin);
    const std::uint64_t shift = step.address - expected_->address;
    const std::int64_t elements = element_at(static_cast<std::int64_t>(shift), reach.element_size);
    if (!rules::is_inside(reach.bytes.begin + shift, reach.bytes.end - reach.bytes.begin, reach.room) ||
        (shift & reach.alignment_mask) != 0 || static_cast<std::uint64_t>(elements) * reach.element_size != shift)
        return false;
    shifts_[reach.origin].from_model = shift;
    ++expected_;
    return true;
}

void RepeatedWork::keep(AccessStep step, const Target& target, bool needs_checks) {
    const WorkTag tag = read_work_tag(step.tag);
    is_keeping_ = steps_.size() < most_block_steps && step.tag < work_tag(shifts_.size(), 0);
    if (!is_keeping_) return;
    auto reach = std::ranges::find(reaches_, tag.origin, &Reach::origin);
    if (reach == reaches_.end()) {
        reach = reaches_.insert(reach, {tag.origin, target.element_size, target.buffer, target.size});
        shifts_[tag.origin].to_storage = target.to_storage;
        step.tag |= opens_origin;
    }
    const LaneAccess access = whole_access(tag.flags, tag.first, step.lanes, step.address - target.begin);
    for_each_piece(shape_, access, step.gap, [&](const LaneAccess& row) {
        reach->bytes = {std::min(reach->bytes.begin, row.begin()), std::max(reach->bytes.end, row.end())};
        if (row.kind == Shadow::Reads) row.add_to(reach->sample);
    });
    reach->alignment_mask |= hooks::access::alignment_mask(tag.flags);
    step.tag |= needs_checks ? needs_hook : 0;
    steps_.push_back(step);
}

void RepeatedWork::adopt(const BlockRecorder& recorder, record::Picture::Shape shape) {
    // A shape has one base for its writes and one for its reads, so each must move with one origin.
    const std::optional<std::uint16_t> written = recorder.only_buffer(&GroupRecord::write),
                                       read = recorder.only_buffer(&GroupRecord::read);
    has_model_ = written && read;
    for (Reach& reach : reaches_) {
        reach.gives_writes = reach.buffer != no_buffer && reach.buffer == written;
        reach.gives_reads = reach.buffer != no_buffer && reach.buffer == read;
        reach.read = reach.sample.ranges();
    }
    steps_.push_back(no_step);
    masks_.assign(recorder.masks().begin(), recorder.masks().end());
    model_shape_ = shape;
}

} // namespace gridlens::cpu
