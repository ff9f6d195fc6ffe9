#include "sim/record/warp_gatherer.h"

#include "sim/record/cost_log.h"

#include <algorithm>
#include <utility>

namespace gridlens::record {
namespace {

constexpr std::size_t most_model_bytes = 32 << 20;
/// After this many blocks with no repeat, only one in as many is tried as a model.
constexpr std::uint64_t patience_for_repeats = 16;
/// The last block of one row of a grid, and the first of the next.
constexpr std::uint64_t patience_for_edges = 2;

} // namespace

WarpGatherer::WarpGatherer(CostLog& log, CostTally& tally, const void* shared, std::uint32_t group)
    : log_(log), tally_(tally), joiner_(log, tally, shared, group), group_(group), shifts_(log.points_.size()),
      streaks_(log.points_.size()) {}

void WarpGatherer::start_block(std::uint64_t block) {
    block_ = block;
    std::ranges::fill(shifts_, 0);
    if (model_.empty() || log_.requests_to_keep(block) != 0) return start_in_full(0);
    mode_ = Mode::Comparing;
    next_ = model_.data();
    end_ = next_ + model_.size();
}

/// The block's reports so far were the model's first, shifted.
void WarpGatherer::start_in_full(std::size_t reports_so_far) {
    next_ = end_ = nullptr;
    ++blocks_since_repeat_;
    if (repeats_ != 0 && blocks_since_repeat_ <= patience_for_edges) {
        joiner_.start_block(block_);
        for (std::size_t report = 0; report < reports_so_far; ++report) tell_joiner(model_[report], shifts_);
        mode_ = Mode::SparingModel;
        return;
    }
    settle_repeats();
    model_elements_.reset();
    const auto first_dropped = std::find_if(model_.begin() + static_cast<std::ptrdiff_t>(reports_so_far), model_.end(),
                                            [](const Report& report) { return report.addresses != is_strided; });
    if (first_dropped != model_.end()) addresses_.resize(first_dropped->addresses);
    model_.resize(reports_so_far);
    joiner_.start_block(block_);
    for (const Report& report : model_) tell_joiner(report, shifts_);
    shift_model(shifts_);
    model_block_ = block_;
    const bool may_repeat =
        blocks_since_repeat_ < patience_for_repeats || blocks_since_repeat_ % patience_for_repeats == 0;
    mode_ = group_ > 1 && may_repeat ? Mode::Recording : Mode::Passing;
}

void WarpGatherer::shift_model(const std::vector<std::uint64_t>& shifts) {
    for (Report& report : model_) {
        report.address += shifts[report.visit.point];
        for (std::uint32_t lane = 0; report.addresses != is_strided && lane < group_; ++lane)
            addresses_[report.addresses + lane] += shifts[report.visit.point];
    }
}

void WarpGatherer::tell_joiner(const Report& report, const std::vector<std::uint64_t>& shifts) {
    const std::uint64_t shift = shifts[report.visit.point];
    if (report.addresses == is_strided)
        return joiner_.add_strided(report.visit, report.first, report.lanes, report.address + shift, report.stride,
                                   report.passes);
    joiner_.add_scattered(report.visit, report.first, report.lanes, &addresses_[report.addresses], shift);
}

void WarpGatherer::add_scattered(PointVisit visit, std::uint32_t first, std::uint64_t lanes,
                                 const std::uint64_t* addresses) {
    const std::uint64_t lowest = addresses[std::countr_zero(lanes)];
    if (is_next(visit, first, lanes, lowest) && next_->addresses != is_strided) {
        const std::uint64_t* known = &addresses_[next_->addresses];
        const std::uint64_t shift = shifts_[visit.point];
        std::uint64_t differences = 0;
        if ((lanes & (lanes + 1)) == 0) {
            for (int lane = 0, count = std::countr_one(lanes); lane < count; ++lane)
                differences |= (addresses[lane] - known[lane]) ^ shift;
        } else {
            for (std::uint64_t left = lanes; left != 0; left &= left - 1)
                differences |= (addresses[std::countr_zero(left)] - known[std::countr_zero(left)]) ^ shift;
        }
        if (differences == 0) {
            ++next_;
            return;
        }
    }
    add_new({visit, lanes, lowest, 0, first}, addresses);
}

void WarpGatherer::add_new(Report report, const std::uint64_t* addresses) {
    if (mode_ == Mode::Comparing) start_in_full(static_cast<std::size_t>(next_ - model_.data()));
    if (addresses == nullptr) {
        joiner_.add_strided(report.visit, report.first, report.lanes, report.address, report.stride, report.passes);
    } else {
        joiner_.add_scattered(report.visit, report.first, report.lanes, addresses, 0);
    }
    if (mode_ != Mode::Recording) return;
    if (addresses != nullptr) {
        report.addresses = static_cast<std::uint32_t>(addresses_.size());
        addresses_.insert(addresses_.end(), addresses, addresses + group_);
    }
    model_.push_back(report);
    if (model_.size() * sizeof(Report) + addresses_.size() * sizeof(std::uint64_t) > most_model_bytes)
        mode_ = Mode::Passing;
}

void WarpGatherer::end_block() {
    for (Report& streak : streaks_) {
        if (streak.lanes != 0) add_report(streak);
        streak.lanes = 0;
    }
    if (mode_ == Mode::Comparing) {
        if (next_ == end_ && take_as_repeat()) return;
        start_in_full(static_cast<std::size_t>(next_ - model_.data()));
    }
    joiner_.end_block();
    if (mode_ == Mode::SparingModel) return;
    if (mode_ == Mode::Passing) {
        model_.clear();
        addresses_.clear();
        return;
    }
    finish_model();
}

void WarpGatherer::finish_model() {
    constexpr std::uint64_t sector_size = 32;
    shift_units_.assign(shifts_.size(), 0);
    for (Report& report : model_) {
        // A warp that uses one address, as in `out[blockIdx.x]`, costs the same wherever that lies.
        const bool is_uniform = report.addresses == is_strided && report.stride == 0;
        const bool is_alone = group_ >= warp_size ? is_uniform || std::has_single_bit(report.lanes)
                                                  : report.first == 0 && report.lanes == 1;
        std::uint64_t& unit = shift_units_[report.visit.point];
        report.sets_shift = unit == 0;
        unit = std::max(unit, is_alone ? 1 : sector_size);
    }
}

bool WarpGatherer::take_as_repeat() {
    for (std::size_t point = 0; point < shifts_.size(); ++point) {
        if (shift_units_[point] != 0 && (shifts_[point] & (shift_units_[point] - 1)) != 0) return false;
    }
    if (!model_elements_) {
        replay(model_block_, std::vector<std::uint64_t>(shifts_.size()), {0, &model_elements_.emplace()});
        model_elements_->merge();
    }
    if (!tally_.add_shifted(*model_elements_, shifts_)) return false;
    log_.copy_idle_shares(model_block_, block_);
    if (repeats_++ == 0 || block_ < lowest_repeat_) {
        lowest_repeat_ = block_;
        lowest_shifts_ = shifts_;
    }
    blocks_since_repeat_ = 0;
    return true;
}

void WarpGatherer::settle_repeats() {
    if (repeats_ != 0) replay(lowest_repeat_, lowest_shifts_, {std::exchange(repeats_, 0)});
}

void WarpGatherer::replay(std::uint64_t block, const std::vector<std::uint64_t>& shifts, TallyWeight weight) {
    weight.is_replay = true;
    tally_.weight = weight;
    joiner_.start_block(block);
    for (const Report& report : model_) tell_joiner(report, shifts);
    joiner_.end_block();
    tally_.weight = {};
}

} // namespace gridlens::record
