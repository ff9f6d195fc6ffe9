#include "sim/cpu/fast/group_record.h"

#include <algorithm>
#include <bit>

namespace gridlens::cpu {

Touch LaneTouches::of_lane(int lane) const {
    if (!is_regular_) return touches_[lane];
    if ((regular_.lanes >> lane & 1) == 0) return {};
    return {regular_.first + std::int64_t{lane} * regular_.stride, regular_.buffer, regular_.count};
}

void LaneTouches::spread() {
    if (!is_regular_) return;
    for (int lane = 0; lane < static_cast<int>(most_lanes); ++lane) {
        touches_[lane] = of_lane(lane);
        latest_[lane] = latest_first_ + std::int64_t{lane} * regular_.stride;
    }
    is_regular_ = false;
}

void LaneTouches::add_apart(std::uint16_t buffer, LaneMask lanes, std::int64_t first, std::int32_t stride) {
    spread();
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        rules::note_touch(touches_[lane], latest_[lane], buffer, first + std::int64_t{lane} * stride);
    }
}

void LaneTouches::add_each(std::uint16_t buffer, LaneMask lanes, const std::array<std::int64_t, most_lanes>& elements) {
    // A column of a matrix, or a field of an array of structs, is regular too.
    const int lowest = std::countr_zero(lanes), highest = static_cast<int>(std::bit_width(lanes)) - 1;
    const std::int64_t stride = lowest == highest ? 0 : (elements[highest] - elements[lowest]) / (highest - lowest);
    const std::int64_t first = elements[lowest] - lowest * stride;
    bool is_strided = is_regular_ && stride == static_cast<std::int32_t>(stride);
    for (LaneMask left = lanes; is_strided && left != 0; left &= left - 1) {
        is_strided = elements[std::countr_zero(left)] == first + std::countr_zero(left) * stride;
    }
    if (is_strided) return add_strided(buffer, lanes, first, static_cast<std::int32_t>(stride));
    spread();
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        rules::note_touch(touches_[lane], latest_[lane], buffer, elements[lane]);
    }
}

BlockRecorder::BlockRecorder(const record::LaunchSetting& setting, const KernelTraits& traits)
    : threads_(setting.launch.block.count()), lanes_(traits.lanes), guards_(setting.kernel().guards.size()),
      steps_(setting.kernel().steps.size()), masks_a_group_(2 * guards_ + steps_),
      records_((threads_ + lanes_ - 1) / lanes_), masks_(records_.size() * masks_a_group_),
      signature_(records_.size() * 8 + masks_.size()), thread_records_(threads_), thread_steps_(threads_ * steps_) {}

void BlockRecorder::clear() {
    std::ranges::fill(masks_, 0);
    for (GroupRecord& record : records_) {
        record.worked = record.faulted = 0;
        record.write.clear();
        record.read.clear();
    }
}

bool BlockRecorder::sign() {
    std::uint64_t* out = std::ranges::copy(masks_, signature_.data()).out;
    std::optional<std::int64_t> write_base, read_base;
    const auto add = [&](const LaneTouches::Regular& touches, std::optional<std::int64_t>& base) {
        if (!base && touches.lanes != 0) base = touches.first;
        *out++ = touches.lanes;
        *out++ = touches.lanes != 0 ? touches.first - *base : 0;
        *out++ = std::uint64_t{static_cast<std::uint32_t>(touches.stride)} << 32 | std::uint64_t{touches.buffer} << 16 |
                 touches.count;
    };
    for (const GroupRecord& record : records_) {
        if (record.write.regular() == nullptr || record.read.regular() == nullptr) return false;
        *out++ = record.worked;
        *out++ = record.faulted;
        add(*record.write.regular(), write_base);
        add(*record.read.regular(), read_base);
    }
    write_base_ = write_base.value_or(0);
    read_base_ = read_base.value_or(0);
    return true;
}

std::optional<record::Picture::Shape> BlockRecorder::known_shape() {
    is_signed_ = sign();
    if (!is_signed_) return {};
    const Known* found = known_.find([&](const Known& known) { return known.signature == signature_; });
    if (found == nullptr) return {};
    const record::Picture::Shape& shape = found->shape;
    return record::Picture::Shape{shape.number, shape.write_base + write_base_, shape.read_base + read_base_};
}

record::Picture::Shape BlockRecorder::add_shape(record::Picture& picture, std::mutex& mutex) {
    for (std::size_t group = 0, thread = 0; group < records_.size(); ++group) {
        const GroupRecord& record = records_[group];
        const LaneMask* masks = masks_of(group);
        for (int lane = 0; lane < static_cast<int>(lanes_) && thread < threads_; ++lane, ++thread) {
            record::ThreadRecord& own = thread_records_[thread];
            own = {record.write.of_lane(lane), record.read.of_lane(lane), 0, (record.worked >> lane & 1) != 0,
                   (record.faulted >> lane & 1) != 0};
            for (std::size_t slot = 0; slot < guards_; ++slot) own.turned_away |= (masks[slot] >> lane & 1) << slot;
            for (std::size_t step = 0; step < steps_; ++step)
                thread_steps_[thread * steps_ + step] = masks[guards_ + step] >> lane & 1;
        }
    }
    std::unique_lock lock(mutex);
    const record::Picture::Shape shape = picture.add_shape(thread_records_, thread_steps_);
    lock.unlock();
    if (is_signed_) {
        Known& known = known_.make_room();
        known.signature = signature_;
        known.shape = {shape.number, shape.write_base - write_base_, shape.read_base - read_base_};
    }
    return shape;
}

} // namespace gridlens::cpu
