// Puts each block together again from the shapes that its warps share.
#include "cuda/driver.h"
#include "cuda/read_recording.h"

#include <algorithm>
#include <bit>

namespace gridlens::gpu {
namespace {

using recording::Group;
using recording::Lane;
using recording::lanes;

struct GroupShape {
    const Lane* lanes = nullptr;
    std::uint32_t members = 0;
    bool writes = false, reads = false, lacks_elements = false;
};

/// A block's groups, with their warps and bases counted from the block's own. Regular blocks have equal ones.
struct BlockKey {
    std::vector<std::array<std::int64_t, 4>> groups; ///< Warp, slot, write base, read base.
    auto operator<=>(const BlockKey&) const = default;
};

class PictureReader {
public:
    explicit PictureReader(Recorded& recorded)
        : recorded_(recorded), layout_(recorded.layout), threads_(recorded.launch.block.count()),
          warps_((threads_ + lanes - 1) / lanes),
          lanes_(
              download(layout_.shapes, std::size_t{std::min(recorded.counters.shapes, layout_.most_shapes)} * lanes)),
          strays_(download(layout_.strays, std::min(recorded.counters.strays, layout_.most_strays))),
          slots_(download(layout_.slots, layout_.slot_mask + std::size_t{1})), shapes_(slots_.size() + 1) {
        std::sort(strays_.begin(), strays_.end(), [](const Group& one, const Group& other) {
            return std::pair(one.warp, one.slot) < std::pair(other.warp, other.slot);
        });
    }

    void read() {
        constexpr std::uint64_t blocks_at_a_time = 1 << 14;
        for (std::uint64_t first = 0; first < layout_.recorded_blocks; first += blocks_at_a_time) {
            const std::uint64_t count = std::min(blocks_at_a_time, layout_.recorded_blocks - first);
            const std::vector<Group> groups = download(layout_.groups + first * warps_, count * warps_);
            const std::vector<recording::BlockStart> starts = download(layout_.starts + first, count);
            for (std::uint64_t index = 0; index < count; ++index) {
                add_block({first + index, starts[index].rank, static_cast<std::int32_t>(starts[index].sm)},
                          std::span(groups).subspan(index * warps_, warps_));
            }
        }
    }

private:
    const GroupShape& shape_of(std::int64_t slot) {
        GroupShape& shape = shapes_.at(static_cast<std::size_t>(slot));
        if (slot == 0 || shape.lanes != nullptr || slots_[slot - 1].members == 0) return shape;
        shape = {&lanes_.at(std::size_t{slots_[slot - 1].shape} * lanes), slots_[slot - 1].members};
        for (std::uint32_t left = shape.members; left != 0; left &= left - 1) {
            const Lane& lane = shape.lanes[std::countr_zero(left)];
            shape.writes |= lane.write_origin != recording::no_origin;
            shape.reads |= lane.read_origin != recording::no_origin;
            shape.lacks_elements |= (lane.flags & Lane::lacks_elements) != 0;
        }
        return shape;
    }

    void add_block(record::BlockStart start, std::span<const Group> leading) {
        std::optional<std::int64_t> write_base, read_base;
        std::uint64_t threads = 0;
        bool lacks_elements = false;
        key_.groups.clear();
        const auto add = [&](const Group& group) {
            const GroupShape& shape = shape_of(group.slot);
            if (shape.writes && !write_base) write_base = group.write_base;
            if (shape.reads && !read_base) read_base = group.read_base;
            threads += static_cast<std::uint64_t>(std::popcount(shape.members));
            lacks_elements |= shape.lacks_elements;
            const bool has_bases = !shape.lacks_elements;
            key_.groups.push_back({static_cast<std::int64_t>(group.warp % warps_), group.slot,
                                   shape.writes && has_bases ? group.write_base - *write_base : 0,
                                   shape.reads && has_bases ? group.read_base - *read_base : 0});
        };
        for (const Group& group : leading) add(group);
        for (; next_stray_ < strays_.size() && strays_[next_stray_].warp / warps_ == start.block; ++next_stray_) {
            add(strays_[next_stray_]);
        }
        // Where the recording ran out of room, the block stays "not recorded".
        if (threads != threads_) return;

        record::Picture::Shape shape = shape_for(start.block);
        shape.write_base += write_base.value_or(0);
        shape.read_base += read_base.value_or(0);
        recorded_.picture.add_block(start, shape);
        if (lacks_elements) keep_only_counts(start.block);
    }

    record::Picture::Shape shape_for(std::uint64_t block) {
        constexpr std::size_t most_known = 4096;
        if (!recorded_.steps.empty()) return recorded_.picture.add_shape(expand(), recorded_.steps_of(block));
        if (latest_ == known_.end() || latest_->first != key_) latest_ = known_.find(key_);
        if (latest_ != known_.end()) return latest_->second;
        const std::span<record::ThreadRecord> threads = expand();
        const record::Picture::Shape shape = recorded_.picture.add_shape(threads, steps_entered_);
        if (known_.size() < most_known) known_.emplace(key_, shape);
        return shape;
    }

    Touch touch_of(std::uint32_t origin, std::int64_t element, std::uint32_t count) {
        const std::uint16_t buffer = origin == recording::no_origin ? no_buffer : recorded_.origins[origin].buffer;
        return buffer == no_buffer ? Touch{} : Touch{element, buffer, static_cast<std::uint16_t>(count)};
    }

    std::span<record::ThreadRecord> expand() {
        const std::size_t steps = layout_.step_count <= recording::most_marked_steps ? layout_.step_count : 0;
        records_.resize(threads_);
        steps_entered_.resize(threads_ * steps);
        for (const auto& [warp, slot, write_base, read_base] : key_.groups) {
            const GroupShape& shape = shape_of(slot);
            for (std::uint32_t left = shape.members; left != 0; left &= left - 1) {
                const Lane& lane = shape.lanes[std::countr_zero(left)];
                const auto thread = static_cast<std::size_t>(warp * lanes + std::countr_zero(left));
                records_.at(thread) = {touch_of(lane.write_origin, lane.write + write_base, lane.write_count),
                                       touch_of(lane.read_origin, lane.read + read_base, lane.read_count),
                                       lane.turned_away, (lane.flags & Lane::worked) != 0,
                                       (lane.flags & Lane::faulted) != 0};
                for (std::size_t step = 0; step < steps; ++step)
                    steps_entered_[thread * steps + step] = lane.steps >> step & 1;
            }
        }
        return records_;
    }

    void keep_only_counts(std::uint64_t block) {
        Launch& launch = recorded_.launch;
        if (block >= launch.blocks.size()) return;
        std::uint32_t& pattern = launch.blocks[block].pattern;
        if (launch.patterns[pattern].threads.empty()) return;
        const auto [plain, is_new] =
            counts_only_.try_emplace(pattern, static_cast<std::uint32_t>(launch.patterns.size()));
        if (is_new) launch.patterns.push_back({launch.patterns[pattern].counts});
        pattern = plain->second;
    }

    Recorded& recorded_;
    const recording::Launch& layout_;
    std::uint64_t threads_, warps_;
    std::vector<Lane> lanes_;
    std::vector<Group> strays_;
    std::vector<recording::Slot> slots_;
    std::vector<GroupShape> shapes_; ///< By Group::slot.
    std::size_t next_stray_ = 0;

    BlockKey key_;
    std::map<BlockKey, record::Picture::Shape> known_;
    std::map<BlockKey, record::Picture::Shape>::iterator latest_ = known_.end();
    std::vector<record::ThreadRecord> records_;
    std::vector<std::uint32_t> steps_entered_;
    std::map<std::uint32_t, std::uint32_t> counts_only_;
};

} // namespace

void read_picture(Recorded& recorded) {
    PictureReader(recorded).read();
}

} // namespace gridlens::gpu
