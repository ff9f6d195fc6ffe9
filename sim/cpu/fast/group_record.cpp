#include "sim/cpu/fast/group_record.h"

#include <algorithm>
#include <bit>

namespace gridlens::cpu {

BlockRecorder::BlockRecorder(const record::LaunchSetting& setting, const KernelTraits& traits)
    : threads_(setting.launch.block.count()), lanes_(traits.group.lanes()), guards_(setting.kernel().guards.size()),
      steps_(setting.kernel().steps.size()), masks_a_group_(2 * guards_ + steps_),
      records_((threads_ + lanes_ - 1) / lanes_,
               {.write = LaneTouches(traits.group), .read = LaneTouches(traits.group)}),
      masks_(records_.size() * masks_a_group_),
      latest_{std::vector<std::uint64_t>(records_.size() * (4 + 8 * LaneTouches::most_parts) + masks_.size()), {}},
      thread_records_(threads_), thread_steps_(threads_ * steps_) {}

void BlockRecorder::clear() {
    std::ranges::fill(masks_, 0);
    for (GroupRecord& record : records_) {
        record.worked = record.faulted = 0;
        record.write.clear();
        record.read.clear();
    }
}

std::optional<std::uint16_t> BlockRecorder::only_buffer(LaneTouches GroupRecord::* which) const {
    std::uint16_t buffer = no_buffer;
    for (const GroupRecord& record : records_) {
        if (!(record.*which).is_even()) return {};
        for (const LaneTouches::Part& part : (record.*which).parts()) {
            if (buffer != no_buffer && buffer != part.buffer) return {};
            buffer = part.buffer;
        }
    }
    return buffer;
}

// Inlined, so that what `take` adds up stays in registers.
[[gnu::always_inline]] inline bool BlockRecorder::sign(auto take) {
    for (const LaneMask mask : masks_) take(mask);
    const auto add = [&](LaneTouches GroupRecord::* which, std::int64_t& base) __attribute__((always_inline)) {
        const auto first =
            std::ranges::find_if(records_, [&](const GroupRecord& record) { return !(record.*which).parts().empty(); });
        base = first != records_.end() ? ((*first).*which).parts().front().elements.first : 0;
        for (const GroupRecord& record : records_) {
            if (!(record.*which).is_even()) return false;
            take((record.*which).parts().size());
            for (const LaneTouches::Part& part : (record.*which).parts()) {
                take(part.lanes);
                take(part.elements.first - base);
                take(std::uint64_t{static_cast<std::uint32_t>(part.elements.stride)} << 32 |
                     static_cast<std::uint32_t>(part.elements.gap));
                take(std::uint64_t{part.buffer} << 16 | part.count);
            }
        }
        return true;
    };
    for (const GroupRecord& record : records_) {
        take(record.worked);
        take(record.faulted);
    }
    return add(&GroupRecord::write, write_base_) && add(&GroupRecord::read, read_base_);
}

bool BlockRecorder::repeats_latest() {
    const std::uint64_t* known = latest_.signature.data();
    std::uint64_t differences = 0;
    return has_latest_ && sign([&](std::uint64_t word) { differences |= word ^ *known++; }) && differences == 0;
}

void BlockRecorder::find_shape(record::Picture::Shape& shape, record::Picture& picture, BriefMutex& mutex) {
    if (!repeats_latest()) {
        std::uint64_t* end = latest_.signature.data();
        has_latest_ = sign([&](std::uint64_t word) { *end++ = word; });
        if (!has_latest_) {
            shape = add_shape(picture, mutex);
            return;
        }
        const std::span<const std::uint64_t> words(latest_.signature.data(), end);
        if (const Known* found =
                known_.find([&](const Known& known) { return std::ranges::equal(words, known.signature); })) {
            latest_.shape = found->shape;
        } else {
            const record::Picture::Shape added = add_shape(picture, mutex);
            latest_.shape = {added.number, added.write_base - write_base_, added.read_base - read_base_};
            known_.make_room() = {{words.begin(), words.end()}, latest_.shape};
        }
    }
    shape = {latest_.shape.number, latest_.shape.write_base + write_base_, latest_.shape.read_base + read_base_};
}

record::Picture::Shape BlockRecorder::add_shape(record::Picture& picture, BriefMutex& mutex) {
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
    return picture.add_shape(thread_records_, thread_steps_, recent_, mutex);
}

} // namespace gridlens::cpu
