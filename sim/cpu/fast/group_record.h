// What the groups of a block did, for the picture.
#pragma once

#include "sim/cpu/fast/lane_touches.h"
#include "sim/cpu/vectorise/vectorise.h"
#include "sim/record/picture.h"

namespace gridlens::cpu {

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
    std::span<const LaneMask> masks() const { return masks_; }
    void clear();

    /// The buffer of all the block's writes or reads, which is `no_buffer` if it has none. Empty if there may be
    /// several.
    std::optional<std::uint16_t> only_buffer(LaneTouches GroupRecord::* which) const;

    /// Sets `shape` to that of the block just run. `mutex` guards the picture.
    void find_shape(record::Picture::Shape& shape, record::Picture& picture, BriefMutex& mutex);

private:
    struct Known {
        std::vector<std::uint64_t> signature;
        record::Picture::Shape shape; ///< With bases relative to the signature's own.
    };

    /// Gives `take` some words that tell the block's shape, and sets the bases. False if its elements are uneven.
    bool sign(auto take);
    /// It stores no words: reading them back would wait for the kernel's own stores, which mostly miss the cache.
    bool repeats_latest();
    record::Picture::Shape add_shape(record::Picture& picture, BriefMutex& mutex);

    std::size_t threads_, lanes_, guards_, steps_, masks_a_group_;
    std::vector<GroupRecord> records_;
    std::vector<LaneMask> masks_;

    Known latest_; ///< Its signature has room for the longest.
    bool has_latest_ = false;
    std::int64_t write_base_ = 0, read_base_ = 0;
    record::Recent<Known, 16> known_;
    record::Picture::RecentBlocks recent_;
    std::vector<record::ThreadRecord> thread_records_;
    std::vector<std::uint32_t> thread_steps_;
};

} // namespace gridlens::cpu
