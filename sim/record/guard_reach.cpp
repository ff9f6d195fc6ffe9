#include "sim/record/guard_reach.h"

#include "sim/record/causes.h"
#include "sim/record/wording.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace gridlens::record {
namespace {

constexpr std::int64_t largest_index = std::int64_t{1} << 48, most_enumerated = 1 << 24;

std::int64_t along(Dim3 shape, unsigned axes) {
    return std::int64_t{(axes & 1) != 0 ? shape.x : 1} * ((axes & 2) != 0 ? shape.y : 1) *
           ((axes & 4) != 0 ? shape.z : 1);
}

/// The first index that one more block would bring. Threads may step over elements, and blocks over whole stretches.
std::int64_t next_index(const GuardSpan& span, std::int64_t blocks, std::int64_t threads) {
    const std::int64_t width = span.highest - span.lowest, total = blocks * threads;
    if (total == 1 || (width + 1) % total == 0) return span.highest + 1;
    if (width % (total - 1) == 0) return span.highest + width / (total - 1);
    if (blocks > 1 && (width - threads + 1) % (blocks - 1) == 0) {
        return std::max(span.highest + 1, span.lowest + (width - threads + 1) / (blocks - 1) * blocks);
    }
    return span.highest + 1;
}

using Position = std::array<std::int64_t, first_size>;

/// It wraps round, as the kernel's own arithmetic would.
std::int64_t evaluate(const std::vector<IndexTerm>& terms, const Launch& launch, const Position& position) {
    std::uint64_t sum = 0;
    for (const IndexTerm& term : terms) {
        auto product = static_cast<std::uint64_t>(term.factor);
        for (const Coordinate one : term.coordinates)
            product *= one < first_size ? position[one] : extent_of(launch, one);
        sum += product;
    }
    return static_cast<std::int32_t>(sum);
}

unsigned positions_in(const IndexTerm& term) {
    unsigned positions = 0;
    for (const Coordinate one : term.coordinates) positions |= one < first_size ? 1U << one : 0;
    return positions;
}

/// The lowest and the highest index, if each coordinate's step is no longer than what the shorter steps span.
std::optional<GuardSpan> unbroken_span(const std::vector<IndexTerm>& terms, const Launch& launch) {
    const auto is_linear = [](const IndexTerm& term) {
        return std::ranges::count_if(term.coordinates, [](Coordinate one) { return one < first_size; }) <= 1;
    };
    if (!std::ranges::all_of(terms, is_linear)) return {};
    const std::int64_t first = evaluate(terms, launch, {});
    GuardSpan span{first, first};
    std::array<std::pair<std::int64_t, std::int64_t>, first_size> steps;
    for (Coordinate one = 0; one < first_size; ++one) {
        Position next{};
        next[one] = 1;
        const std::int64_t step = evaluate(terms, launch, next) - first, count = extent_of(launch, one) - 1;
        steps[one] = {std::abs(step), count};
        (step < 0 ? span.lowest : span.highest) += step * count;
    }
    std::ranges::sort(steps);
    std::int64_t covered = 1;
    for (const auto& [step, count] : steps) {
        if (count > 0 && step > covered) return {};
        covered += step * count;
    }
    return span;
}

class GuardReach {
public:
    GuardReach(const LaunchSetting& setting, const Launch& launch, std::size_t slot, std::uint32_t origin)
        : setting_(setting), launch_(launch), guard_(setting.kernel().guards[slot]),
          facts_(facts_of_kernel(setting).guards[slot]), origin_(origin), blocks_(along(launch.grid, guard_.axes)),
          threads_(along(launch.block, guard_.axes)), test_(setting.program.sites[guard_.site].text) {}

    /// As indices that rise with the position and pass while below the limit, however the guard is spelled.
    std::optional<GuardSpan> straighten(GuardSpan span, const Region& region) const {
        if (span.lowest > span.highest) return {};
        if (facts_.form == IndexForm::Pointer) {
            const auto element = [&](std::uint64_t at) {
                return region.element_at(static_cast<std::int64_t>(at - region.address));
            };
            if (!has(facts_.indexed_origins)) return {};
            span = {element(span.lowest), element(span.highest), element(span.limit)};
        } else if (facts_.form == IndexForm::Rest) {
            const std::optional<GuardSpan> all = unbroken_span(facts_.terms, launch_);
            if (!all) return {};
            span = {all->lowest, all->highest, int_argument(facts_.limit_argument)};
        } else if (facts_.form != IndexForm::Falling && !guard_.is_upper_bound) {
            return {};
        }
        if (std::min(span.lowest, span.limit) < -largest_index || std::max(span.highest, span.limit) > largest_index)
            return {};
        if (facts_.form == IndexForm::Falling) span = {0, span.highest - span.lowest, span.highest - span.limit};
        // `i - n < 0`
        if (span.limit == 0 && span.highest < 0) span = {0, span.highest - span.lowest, -span.lowest};
        if (facts_.passes_at_limit && !setting_.parameter_equal_to(span.limit + 1).empty()) ++span.limit;

        // `i / width < height` is `i < width * height`.
        const std::int64_t width = divisor(), last = blocks_ * threads_ - 1;
        if (width > 1 && !has(facts_.indexed_origins) && has(facts_.addressed_origins) && span.lowest == 0 &&
            span.highest == last / width && span.limit >= 0 && span.limit < largest_index / width) {
            span = {0, last, span.limit * width};
        }
        return span;
    }

    bool stops_short(const GuardSpan& span) const {
        if (span.highest + 1 >= span.limit) return false;
        // `threadIdx.x < n` in a launch of many blocks is not what spreads the work, if blockIdx does.
        if (!guard_.by_block && launch_.grid.count() > 1 && !forgets_blocks()) return false;
        return next_index(span, guard_.by_block ? blocks_ : 1, threads_) < span.limit;
    }

    /// How many indices below the limit no thread has, although there are threads enough. 0 where that is meant.
    std::int64_t count_holes(const GuardSpan& span) const {
        const auto steps_by_one = [](const IndexTerm& term) {
            return std::abs(term.factor) == 1 && positions_in(term) % (1U << first_block_index) != 0;
        };
        if (facts_.form != IndexForm::Plain || !has(facts_.addressed_origins) || blocks_ * threads_ < span.limit ||
            blocks_ * threads_ > most_enumerated || span.limit <= 0 ||
            std::ranges::none_of(facts_.terms, steps_by_one) || (!guard_.by_block && launch_.grid.count() > 1)) {
            return 0;
        }
        std::int64_t first = 0; // A number that the source adds is meant.
        unsigned used = 0;
        for (const IndexTerm& term : facts_.terms) {
            first += term.coordinates.empty() ? term.factor : 0;
            used |= positions_in(term);
        }
        first = std::clamp<std::int64_t>(first, 0, span.limit);
        // The guard itself may have seen fewer, if an earlier test kept threads from it.
        if (const auto all = unbroken_span(facts_.terms, launch_)) {
            const std::int64_t reached = std::min(all->highest + 1, span.limit) - std::max(all->lowest, first);
            return span.limit - first - std::max<std::int64_t>(reached, 0);
        }

        std::vector<bool> reached(span.limit);
        for (Position at{};;) {
            const std::int64_t index = evaluate(facts_.terms, launch_, at);
            if (index >= 0 && index < span.limit) reached[index] = true;
            Coordinate next = 0;
            for (; next < first_size && ((used >> next & 1) == 0 || ++at[next] == extent_of(launch_, next)); ++next)
                at[next] = 0;
            if (next == first_size) return std::count(reached.begin() + first, reached.end(), false);
        }
    }

    Shortfall explain_holes(const GuardSpan& span, std::int64_t holes) const {
        std::string cause =
            // TRANSLATORS: "there are 24 threads for n = 20, but no thread has 11 of the indices that pass i < n."
            tr("there are {} for {}, but no thread has {} of the indices that pass {}.",
               threads_text(blocks_ * threads_), goal(span), grouped(holes), test_);
        if (std::has_single_bit(unsigned{guard_.axes}))
            // TRANSLATORS: Code.
            cause = sentences({cause, tr("The index {} reaches them all.", usual_index())});
        return {FindingKind::UnwrittenOutput, with_axis(cause), span.limit, holes, true};
    }

    Shortfall explain_end(const GuardSpan& span) const {
        Shortfall shortfall{.limit = span.limit, .left_out = span.limit - 1 - span.highest};
        const unsigned unused = unused_positions(setting_, launch_);
        if (unused == 0) {
            shortfall.cause = with_axis(too_few(span));
            return shortfall;
        }
        if (thread_total(launch_) >= static_cast<std::uint64_t>(span.limit))
            shortfall.kind = FindingKind::UnwrittenOutput;
        shortfall.cause =
            // TRANSLATORS: "the kernel never uses blockIdx.x, so for n = 21 the guard i < n sees only indices 0 to 7."
            tr("the kernel never uses {}, so for {} the guard {} sees only indices {} to {}.", positions_text(unused),
               goal(span), test_, span.lowest, span.highest);
        const bool is_one_row = guard_.axes == 1 && along(launch_.grid, 6) == 1 && launch_.block.z == 1;
        if (is_one_row && span.lowest == 0 && shortfall.kind == FindingKind::UnwrittenOutput &&
            has(facts_.indexed_origins)) {
            const std::string index = launch_.block.y == 1
                                          ? usual_index()
                                          : "(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x";
            // TRANSLATORS: Code.
            shortfall.cause = sentences({shortfall.cause, tr("The index {} reaches them all.", index)});
        }
        return shortfall;
    }

private:
    bool has(const std::vector<std::uint32_t>& origins) const { return std::ranges::count(origins, origin_) != 0; }

    bool forgets_blocks() const {
        return (unused_positions(setting_, launch_) >> first_block_index & guard_.axes) != 0;
    }

    std::int64_t int_argument(std::uint32_t offset) const {
        std::int32_t value = 0;
        std::memcpy(&value, &setting_.launch.arguments.at(offset), sizeof value);
        return value;
    }

    std::int64_t divisor() const {
        return facts_.divisor_argument ? int_argument(*facts_.divisor_argument) : facts_.divisor;
    }

    std::string usual_index() const {
        return fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0}", "xyz"[std::countr_zero(guard_.axes)]);
    }

    /// A parameter, or the product of two, that equals the limit; else empty.
    std::string limit_name(const GuardSpan& span) const {
        if (std::string name = setting_.parameter_equal_to(span.limit); !name.empty() || divisor() <= 1) return name;
        const std::vector<Parameter>& parameters = setting_.program.kernels[launch_.kernel].parameters;
        for (std::size_t one = 0; one < parameters.size(); ++one) {
            for (std::size_t other = one + 1; other < parameters.size(); ++other) {
                const std::int64_t factor = setting_.integer_argument(one).value_or(0);
                if (factor > 0 && span.limit % factor == 0 && setting_.integer_argument(other) == span.limit / factor)
                    return fmt::format("{} * {}", parameters[one].name, parameters[other].name);
            }
        }
        return "";
    }

    std::string goal(const GuardSpan& span) const {
        const std::string name = limit_name(span);
        return name.empty() ? tr("a limit of {}", span.limit) : fmt::format("{} = {}", name, span.limit);
    }

    std::string too_few(const GuardSpan& span) const {
        if (span.lowest != 0 || span.highest + 1 != blocks_ * threads_) {
            // TRANSLATORS: "the guard i < n sees only indices 0 to 15, for n = 21."
            return tr("the guard {} sees only indices {} to {}, for {}.", test_, span.lowest, span.highest, goal(span));
        }
        // TRANSLATORS: "2 blocks of 8 make 16 threads for n = 21."
        const std::string facts = trn("{} block of {} makes {} for {}.", "{} blocks of {} make {} for {}.", blocks_,
                                      grouped(blocks_), threads_, threads_text(blocks_ * threads_), goal(span));
        if (!guard_.by_block) return sentences({facts, tr("Use more blocks, with the index {}.", usual_index())});
        const std::string name = limit_name(span);
        const std::string sum =
            fmt::format("({} + {}) / {}", name.empty() ? std::to_string(span.limit) : name, threads_ - 1, threads_);
        const std::string enough = blocks_text((span.limit + threads_ - 1) / threads_);
        // TRANSLATORS: "Round up: (n + 7) / 8 gives 3 blocks."
        return sentences({facts, blocks_ == span.limit / threads_ ? tr("Round up: {} gives {}.", sum, enough)
                                                                  // TRANSLATORS: Likewise.
                                                                  : tr("Launch more: {} gives {}.", sum, enough)});
    }

    std::string with_axis(const std::string& cause) const {
        const unsigned axes = guard_.axes;
        if (static_cast<std::uint64_t>(blocks_ * threads_) == thread_total(launch_) || !std::has_single_bit(axes))
            return cause;
        // TRANSLATORS: "along y, 2 blocks of 8 make 16 threads for height = 21."
        return tr("along {}, {}", "xyz"[std::countr_zero(axes)], cause);
    }

    const LaunchSetting& setting_;
    const Launch& launch_;
    const GuardPlan& guard_;
    const GuardFacts& facts_;
    std::uint32_t origin_;
    std::int64_t blocks_, threads_; ///< Along the axes that the index depends on.
    const std::string& test_;
};

/// Of `i < n && i + 1 < n`, it is enough that one gets to the limit.
bool another_reaches(const LaunchSetting& setting, std::span<const GuardSpan> spans, std::size_t slot) {
    const std::vector<GuardPlan>& plans = setting.kernel().guards;
    const std::vector<GuardFacts>& facts = facts_of_kernel(setting).guards;
    for (std::size_t other = 0; other < spans.size(); ++other) {
        if (other != slot && facts[other].form == IndexForm::Plain && facts[slot].form == IndexForm::Plain &&
            plans[other].axes == plans[slot].axes && spans[other].limit == spans[slot].limit &&
            spans[other].lowest <= spans[other].highest && spans[other].highest >= spans[slot].limit - 1) {
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<Shortfall> find_shortfall(const LaunchSetting& setting, const Launch& launch, const LaunchMemory& memory,
                                        std::span<const GuardSpan> spans, std::size_t slot, std::uint32_t origin) {
    if (setting.kernel().guards[slot].axes == 0) return {};
    const GuardReach reach(setting, launch, slot, origin);
    const std::optional<GuardSpan> span = reach.straighten(spans[slot], memory[origin]);
    if (!span) return {};
    const bool stops_short = reach.stops_short(*span) && !another_reaches(setting, spans, slot);
    if (stops_short && unused_positions(setting, launch) != 0) return reach.explain_end(*span);
    if (const std::int64_t holes = reach.count_holes(*span); holes > 0) return reach.explain_holes(*span, holes);
    return stops_short ? std::optional(reach.explain_end(*span)) : std::nullopt;
}

} // namespace gridlens::record
