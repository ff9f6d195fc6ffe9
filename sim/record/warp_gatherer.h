// Takes in what the hooks report of one block after another, and spots the blocks that repeat an earlier one.
//
// Most blocks of a large launch take the same steps, at addresses that are shifted by whole sectors, and so cost the
// same. So a block's reports are kept as a model, and the next block's are only compared with it. A block that departs
// from the model is counted in full. It becomes the model, unless that is still being repeated, as beside an image's
// edge.
//
// The passes of a loop repeat too. Where a group of whole warps goes on evenly at a point, its passes make one report.
#pragma once

#include "sim/record/warp_joiner.h"

namespace gridlens::record {

class WarpGatherer {
public:
    WarpGatherer(CostLog& log, CostTally& tally, const void* shared, std::uint32_t group);

    void start_block(std::uint64_t block);
    void end_block();
    /// Counts the blocks that have repeated the model so far.
    void settle_repeats();

    void add_thread(PointVisit visit, std::uint32_t thread, std::uint64_t address) {
        joiner_.add_thread(visit, thread, address);
    }
    /// Bit N of `lanes` is thread `first + N`.
    void add_strided(PointVisit visit, std::uint32_t first, std::uint64_t lanes, std::uint64_t address,
                     std::int64_t stride) {
        if (group_ < warp_size) return add_report({visit, lanes, address, stride, first});
        Report& streak = streaks_[visit.point];
        Passes& passes = streak.passes;
        const bool follows = streak.lanes == lanes && streak.first == first && streak.visit.origin == visit.origin &&
                             streak.visit.key + passes.count == visit.key;
        if (follows && passes.count == 1) passes.advance = address - streak.address;
        if (follows && address == streak.address + passes.count * passes.advance) {
            ++passes.count;
            return;
        }
        if (streak.lanes != 0) add_report(streak);
        streak = {visit, lanes, address, stride, first};
    }
    void add_scattered(PointVisit visit, std::uint32_t first, std::uint64_t lanes, const std::uint64_t* addresses);

private:
    static constexpr std::uint32_t is_strided = ~0U;
    struct Report {
        PointVisit visit;
        std::uint64_t lanes = 0;
        std::uint64_t address = 0; ///< Lane 0's, or if scattered the lowest active lane's.
        std::int64_t stride = 0;
        std::uint32_t first = 0;
        std::uint32_t addresses = is_strided; ///< Where they start in `addresses_`.
        bool sets_shift = false;              ///< It is the block's first at its point.
        Passes passes;
    };
    enum class Mode : std::uint8_t { Comparing, Recording, Passing, SparingModel };

    bool is_next(PointVisit visit, std::uint32_t first, std::uint64_t lanes, std::uint64_t address) {
        if (next_ == end_ || next_->visit != visit || next_->lanes != lanes || next_->first != first) return false;
        if (next_->sets_shift) shifts_[visit.point] = address - next_->address;
        return shifts_[visit.point] == address - next_->address;
    }
    [[gnu::always_inline]] void add_report(const Report& report) {
        if (is_next(report.visit, report.first, report.lanes, report.address) && next_->passes == report.passes)
            [[likely]] {
            ++next_;
        } else {
            add_new(report, nullptr);
        }
    }
    [[gnu::noinline]] void add_new(Report report, const std::uint64_t* addresses);
    void start_in_full(std::size_t reports_so_far);
    void shift_model(const std::vector<std::uint64_t>& shifts);
    void tell_joiner(const Report& report, const std::vector<std::uint64_t>& shifts);
    void replay(std::uint64_t block, const std::vector<std::uint64_t>& shifts, TallyWeight weight);
    void finish_model();
    bool take_as_repeat();

    CostLog& log_;
    CostTally& tally_;
    WarpJoiner joiner_;
    std::uint32_t group_;

    Mode mode_ = Mode::Passing;
    std::uint64_t block_ = 0, blocks_since_repeat_ = 0;
    const Report *next_ = nullptr, *end_ = nullptr; ///< Equal unless comparing.
    std::vector<std::uint64_t> shifts_;             ///< By point: from the model's addresses to this block's.

    std::vector<Report> streaks_; ///< By point: the latest report, which the next pass may lengthen.
    std::vector<Report> model_;
    std::vector<std::uint64_t> shift_units_; ///< By point: a shift by a multiple of it leaves the cost as it is.
    std::vector<std::uint64_t> addresses_;
    std::uint64_t model_block_ = 0;
    std::optional<ElementUses> model_elements_; ///< Worked out at its first repeat.
    std::uint64_t repeats_ = 0;
    /// The repeat with the lowest number stands for all, since of equally bad requests the first is reported.
    std::uint64_t lowest_repeat_ = 0;
    std::vector<std::uint64_t> lowest_shifts_;
};

} // namespace gridlens::record
