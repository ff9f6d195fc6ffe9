// An address is a sum of indices times strides. Sorted by stride, each index either begins a new dimension or moves
// within the one below it, as blockIdx.x does in `blockIdx.x * blockDim.x + threadIdx.x`. Where the two cannot be told
// apart, it begins none: a strip is never false.
#include "sim/record/buffer_shapes.h"

#include "sim/trace/buffer_shape.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace gridlens::record {
namespace {

/// A stride in one launch, and what it was made of.
struct Stride {
    std::int64_t value = 1;
    std::set<std::int64_t> arguments;
    bool by_block_size = false, by_grid_size = false;

    bool is_constant() const { return arguments.empty() && !by_block_size && !by_grid_size; }
};

std::int64_t bounded_product(std::int64_t one, std::int64_t other) {
    std::int64_t product = 0;
    return __builtin_mul_overflow(one, other, &product) || product >> 48 != product >> 63 ? 0 : product;
}

template <class Integer>
std::int64_t integer_at(const Bytes& arguments, std::int64_t offset) {
    Integer value = 0;
    if (offset + sizeof value <= arguments.size()) std::memcpy(&value, &arguments[offset], sizeof value);
    return bounded_product(value, 1);
}

void multiply(Stride& stride, const LaunchValue& factor, const LaunchRequest& launch) {
    using enum LaunchValue::Operation;
    std::vector<std::int64_t> stack;
    for (const auto [operation, operand] : factor.steps) {
        if (operation == Constant) {
            stack.push_back(bounded_product(operand, 1));
        } else if (operation == Int32 || operation == Int64) {
            stride.arguments.insert(operand);
            stack.push_back(operation == Int32 ? integer_at<std::int32_t>(launch.arguments, operand)
                                               : integer_at<std::int64_t>(launch.arguments, operand));
        } else if (operation == BlockDim || operation == GridDim) {
            (operation == BlockDim ? stride.by_block_size : stride.by_grid_size) = true;
            const Dim3 size = operation == BlockDim ? launch.block : launch.grid;
            stack.push_back(operand == 0 ? size.x : operand == 1 ? size.y : size.z);
        } else {
            const std::int64_t right = stack.back();
            stack.pop_back();
            std::int64_t& left = stack.back();
            if (operation == Add) left += right;
            if (operation == Subtract) left -= right;
            if (operation == Multiply) left = bounded_product(left, right);
            if (operation == Divide) left = right == 0 ? 0 : left / right;
        }
    }
    stride.value = bounded_product(stride.value, stack.back());
}

/// An AddressTerm in one launch, in elements.
struct StridedIndex {
    AddressTerm::Index index;
    std::uint8_t axes = 0;
    Stride stride;
    /// Without what only scales the index: `w` for `(2 * y) * w`.
    std::int64_t row = 0;
    Stride outer; ///< The stride as far in as its outermost argument.

    bool is_thread() const { return index == AddressTerm::Index::Thread || index == AddressTerm::Index::Computed; }
    bool is_block() const { return index == AddressTerm::Index::Block; }
};

std::vector<StridedIndex> indices_of(const AddressPattern& pattern, const LaunchRequest& launch, std::int64_t size) {
    std::vector<StridedIndex> indices;
    for (const AddressTerm& term : pattern) {
        StridedIndex index{term.index, term.axes, {term.bytes}};
        for (const LaunchValue& factor : term.factors) {
            Stride own;
            multiply(own, factor, launch);
            multiply(index.stride, factor, launch);
            if (own.arguments.empty()) continue;
            index.row = std::abs(index.stride.value) / size;
            if (index.outer.arguments.empty()) index.outer = {index.row, own.arguments};
        }
        if (index.stride.value == 0 || index.stride.value % size != 0) continue;
        index.stride.value = std::abs(index.stride.value) / size;
        if (index.row == 0 || !index.is_thread()) index.row = index.stride.value;
        indices.push_back(std::move(index));
    }
    std::ranges::sort(indices, {}, [](const StridedIndex& index) {
        return std::tuple(index.row, index.stride.arguments.size(), !index.is_thread(), index.index,
                          index.stride.value);
    });
    return indices;
}

class ShapeReader {
public:
    ShapeReader(const AddressPattern& pattern, const LaunchRequest& launch, const Buffer& buffer)
        : launch_(launch), buffer_(buffer), indices_(indices_of(pattern, launch, buffer.type.size)) {
        for (const StridedIndex& index : indices_) {
            threads_ += index.is_thread() ? 1 : 0;
            blocks_ += index.is_block() ? 1 : 0;
            axes_ |= index.axes;
        }
    }

    /// Every side but the outermost.
    std::vector<std::uint64_t> inner_sides() {
        const std::int64_t channels = constant_channels();
        if (channels > 1) levels_.push_back({.stride = channels});
        for (StridedIndex& index : indices_) {
            if (channels > 1 && index.row % channels != 0) index.row = index.stride.value;
            if (channels > 1 && index.stride.value < channels) continue;
            if (is_over_a_step(index)) drop_step();
            if (begins_dimension(index)) levels_.push_back({index.row, index.stride.arguments});
            Level& level = levels_.back();
            if (!holds(index.stride.arguments, level.arguments)) continue;
            level.has_thread |= index.is_thread();
            level.has_block |= index.is_block();
            level.is_empty = false;
        }
        std::vector<std::uint64_t> sides;
        for (std::size_t level = levels_.size(); level-- > 1;)
            sides.push_back(levels_[level].stride / levels_[level - 1].stride);
        if (channels > 1 && sides.size() == 1) sides.clear();
        return sides;
    }

    /// A narrow volume has threads along its last side; an image's channels have none.
    bool may_have_channels() const { return !levels_.front().has_thread || buffer_.type.size == 1; }

private:
    /// A stride this small is a few elements to a thread, or a pixel's channels.
    static constexpr std::int64_t few = 4;

    struct Level {
        std::int64_t stride = 1;
        std::set<std::int64_t> arguments;
        bool has_thread = false, has_block = false, is_empty = true;
    };

    static bool holds(const std::set<std::int64_t>& all, const std::set<std::int64_t>& some) {
        return std::ranges::includes(all, some);
    }

    /// In `(y * step) * width + x * step`, the step is no dimension: the row's stride does not end with it.
    bool is_over_a_step(const StridedIndex& index) const {
        return levels_.size() == 2 && !levels_.front().has_thread && levels_.back().stride <= 2 * few &&
               !index.outer.arguments.empty() && !holds(index.outer.arguments, levels_.back().arguments);
    }

    void drop_step() {
        for (StridedIndex& index : indices_) {
            if (index.is_thread() && !index.outer.arguments.empty()) index.row = index.outer.value;
            for (const std::int64_t argument : levels_.back().arguments) index.stride.arguments.erase(argument);
        }
        levels_ = {Level{.has_thread = true, .is_empty = false}};
    }

    /// The 3 of `(y * width + x) * 3`. A 4 may as well be four elements to a thread, unless they are bytes.
    std::int64_t constant_channels() const {
        const auto first = std::ranges::find_if(indices_, &StridedIndex::is_thread);
        if (first == indices_.end() || !first->stride.is_constant()) return 1;
        const std::int64_t step = first->stride.value;
        const bool is_whole = std::all_of(first, indices_.end(),
                                          [&](const StridedIndex& index) { return index.stride.value % step == 0; });
        return is_whole && (step == 3 || (step == 4 && buffer_.type.size == 1)) ? step : 1;
    }

    bool begins_dimension(const StridedIndex& index) const {
        const Level& level = levels_.back();
        const Stride& stride = index.stride;
        const auto length = static_cast<std::int64_t>(buffer_.length);
        if (index.row <= level.stride || index.row % level.stride != 0 || index.row > length) return false;
        if (!holds(stride.arguments, level.arguments)) return false;
        const bool is_base = levels_.size() == 1, is_new = stride.arguments != level.arguments;
        const bool divides = length % index.row == 0, is_square = bounded_product(index.row, index.row) == length;
        const bool has_position = level.has_thread || level.has_block;
        // A filter's few steps lie within the rows that they are added to.
        if (!is_base && index.row <= few * level.stride && (!has_position || index.index == AddressTerm::Index::Loop))
            return false;
        if (index.is_thread()) return thread_begins(index, is_new, divides, is_square);
        const bool by_launch = stride.by_block_size || stride.by_grid_size;
        if (!divides || (by_launch && threads_ > 0)) return false;
        if (is_new) return !level.is_empty;
        if (!index.is_block()) return level.has_block || (is_base && is_square && !level.is_empty && blocks_ == 0);
        // Of more block indices than thread indices, the last has no threads to number.
        const bool is_last = std::none_of(&index + 1, indices_.data() + indices_.size(),
                                          [](const StridedIndex& later) { return later.is_block(); });
        return blocks_ > threads_ && is_last && (level.has_block || (!level.is_empty && index.row > 2 * few));
    }

    bool thread_begins(const StridedIndex& index, bool is_new, bool divides, bool is_square) const {
        const Level& level = levels_.back();
        const Stride& stride = index.stride;
        // `threadIdx.y * blockDim.x + threadIdx.x` only numbers a block's threads.
        if (stride.by_block_size && !stride.by_grid_size && launch_.grid.count() > 1 && buffer_.space != Space::Shared)
            return false;
        const bool is_on_one_axis = (axes_ & (axes_ - 1)) == 0;
        if (level.is_empty) return is_new && !is_on_one_axis;
        if (is_new) return divides || !is_on_one_axis;
        if (!level.has_thread && !level.has_block && levels_.size() > 1) return false;
        if (!is_on_one_axis && level.has_thread) return true;
        return divides && (is_square || (index.row > 2 * few && index.row != warp_size));
    }

    const LaunchRequest& launch_;
    const Buffer& buffer_;
    std::vector<StridedIndex> indices_;
    std::vector<Level> levels_{Level{}};
    int threads_ = 0, blocks_ = 0;
    unsigned axes_ = 0;
};

void infer_shape(const LaunchSetting& setting, std::uint32_t origin, Buffer& buffer) {
    std::vector<std::uint64_t> best;
    bool may_have_channels = false;
    for (const auto& [number, pattern] : setting.kernel().addresses) {
        if (number != origin) continue;
        ShapeReader reader(pattern, setting.launch, buffer);
        std::vector<std::uint64_t> sides = reader.inner_sides();
        if (sides.size() <= best.size()) continue;
        best = std::move(sides);
        may_have_channels = reader.may_have_channels();
    }
    set_shape(buffer, best, may_have_channels);
}

} // namespace

void find_shape(const LaunchSetting& setting, std::optional<std::uint32_t> origin, std::uint64_t pitch,
                Buffer& buffer) {
    const std::vector<StatedShape>& stated = setting.request.shapes;
    if (const auto own = std::ranges::find(stated, buffer.name, &StatedShape::buffer);
        own != stated.end() && !own->sides.empty()) {
        return set_shape(buffer, std::span(own->sides).subspan(1));
    }
    if (origin && !setting.plan().origins[*origin].inner_sides.empty()) {
        std::vector<std::uint64_t> sides;
        for (const LaunchValue& side : setting.plan().origins[*origin].inner_sides) {
            Stride stride;
            multiply(stride, side, setting.launch);
            sides.push_back(std::max<std::int64_t>(stride.value, 0));
        }
        set_shape(buffer, sides, buffer.type.size == 1);
        buffer.is_subscripted = !buffer.sides.empty();
        return;
    }
    if (origin) infer_shape(setting, *origin, buffer);
    if (pitch != 0 && buffer.row_length != pitch) set_shape(buffer, {&pitch, 1});
}

} // namespace gridlens::record
