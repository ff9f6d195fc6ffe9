// What a group's threads did. While their elements are evenly spaced, lane 0's and a stride stand for all.
#pragma once

#include "sim/cpu/vectorise/group_context.h"
#include "sim/cpu/vectorise/vectorise.h"
#include "sim/record/picture.h"

#include <mutex>

namespace gridlens::cpu {

class LaneTouches {
public:
    /// Lane N touches element `first + N * stride`.
    struct Regular {
        LaneMask lanes = 0;
        std::int64_t first = 0;
        std::int32_t stride = 0;
        std::uint16_t buffer = no_buffer, count = 0;
        bool operator==(const Regular&) const = default;
    };

    void clear() {
        regular_ = {};
        is_regular_ = true;
    }

    /// Does nothing, and returns false, if the elements would not stay evenly spaced.
    bool add_if_regular(std::uint16_t buffer, LaneMask lanes, std::int64_t first, std::int32_t stride) {
        if (!is_regular_) return false;
        if (regular_.lanes == 0) {
            regular_ = {lanes, first, stride, buffer, 1};
            latest_first_ = first;
        } else if (buffer == regular_.buffer && lanes == regular_.lanes && stride == regular_.stride) {
            rules::count_touch(regular_.count, latest_first_, first);
        } else {
            return !matters(buffer, lanes);
        }
        return true;
    }
    void add_strided(std::uint16_t buffer, LaneMask lanes, std::int64_t first, std::int32_t stride) {
        if (!add_if_regular(buffer, lanes, first, stride)) add_apart(buffer, lanes, first, stride);
    }

    /// Whether an access could change the record.
    bool matters(std::uint16_t buffer, LaneMask lanes) const {
        return !is_regular_ || buffer == regular_.buffer || (lanes & ~regular_.lanes) != 0;
    }
    void add_each(std::uint16_t buffer, LaneMask lanes, const std::array<std::int64_t, most_lanes>& elements);

    /// Null once the elements are no longer evenly spaced.
    const Regular* regular() const { return is_regular_ ? &regular_ : nullptr; }
    Touch of_lane(int lane) const;

private:
    void add_apart(std::uint16_t buffer, LaneMask lanes, std::int64_t first, std::int32_t stride);
    void spread();

    Regular regular_;
    std::int64_t latest_first_ = 0;
    bool is_regular_ = true;
    std::array<Touch, most_lanes> touches_;
    std::array<std::int64_t, most_lanes> latest_{};
};

struct GroupRecord {
    LaneMask worked = 0, faulted = 0;
    LaneTouches write, read;
};

/// Adds blocks to the picture from their groups' records, and spots repeats without looking at single threads.
class BlockRecorder {
public:
    BlockRecorder(const record::LaunchSetting& setting, const KernelTraits& traits);

    /// For GroupContext::masks.
    LaneMask* masks_of(std::size_t group) { return masks_.data() + group * masks_a_group_; }
    GroupRecord& record_of(std::size_t group) { return records_[group]; }
    void clear();

    /// The shape of the block just run, if an earlier one had it too.
    std::optional<record::Picture::Shape> known_shape();
    /// Call after known_shape has failed. `mutex` guards the picture.
    record::Picture::Shape add_shape(record::Picture& picture, std::mutex& mutex);

private:
    struct Known {
        std::vector<std::uint64_t> signature;
        record::Picture::Shape shape; ///< With bases relative to the signature's own.
    };

    bool sign();

    std::size_t threads_, lanes_, guards_, steps_, masks_a_group_;
    std::vector<GroupRecord> records_;
    std::vector<LaneMask> masks_;

    std::vector<std::uint64_t> signature_;
    bool is_signed_ = false;
    std::int64_t write_base_ = 0, read_base_ = 0;
    record::Recent<Known, 16> known_;
    std::vector<record::ThreadRecord> thread_records_;
    std::vector<std::uint32_t> thread_steps_;
};

} // namespace gridlens::cpu
