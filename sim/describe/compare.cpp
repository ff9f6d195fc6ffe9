#include "sim/describe/compare.h"

#include "sim/text/words.h"

#include <algorithm>
#include <cstring>

namespace gridlens {
namespace {

bool has_result(const Buffer& buffer) {
    return buffer.space == Space::Global || buffer.space == Space::Constant;
}

std::uint64_t recorded_length(const Buffer& buffer) {
    return std::min<std::uint64_t>(buffer.length, buffer.after.size() / std::max(buffer.type.size, 1U));
}

bool same_element(const Buffer& one, const Buffer& other, std::uint64_t element) {
    const bool is_unset = overlaps(one.unset, {element, element + 1});
    if (one.has_marks && other.has_marks && is_unset != overlaps(other.unset, {element, element + 1})) return false;
    const std::size_t size = one.type.size;
    return is_unset || (size == other.type.size &&
                        std::memcmp(&one.after[element * size], &other.after[element * size], size) == 0);
}

void add_difference(Comparison& comparison, Range elements) {
    std::vector<Range>& ranges = comparison.pairs.back().differing;
    comparison.differing += elements.end - elements.begin;
    if (!ranges.empty() && ranges.back().end == elements.begin) {
        ranges.back().end = elements.end;
    } else {
        ranges.push_back(elements);
    }
}

void compare_buffers(Comparison& comparison, const Buffer& one, const Buffer& other) {
    const std::uint64_t recorded = std::min(recorded_length(one), recorded_length(other));
    const std::uint64_t shorter = std::min(one.length, other.length), longer = std::max(one.length, other.length);
    for (std::uint64_t element = 0; element < recorded; ++element) {
        if (!same_element(one, other, element)) add_difference(comparison, {element, element + 1});
    }
    if (shorter < longer) add_difference(comparison, {shorter, longer});
    comparison.compared += recorded + (longer - shorter);
    comparison.not_recorded += shorter - recorded;
}

} // namespace

bool overlaps(const std::vector<Range>& ranges, Range span) {
    const auto found = std::ranges::upper_bound(ranges, span.begin, {}, &Range::end);
    return found != ranges.end() && found->begin < span.end;
}

Comparison compare_launches(const Launch& first, const Launch& second) {
    Comparison comparison;
    for (std::size_t number = 0; number < first.buffers.size(); ++number) {
        const Buffer& one = first.buffers[number];
        const auto other = std::ranges::find(second.buffers, one.name, &Buffer::name);
        if (!has_result(one)) continue;
        if (other == second.buffers.end()) {
            if (one.is_written) comparison.not_recorded += one.length;
            continue;
        }
        comparison.pairs.push_back(
            {static_cast<std::uint16_t>(number), static_cast<std::uint16_t>(other - second.buffers.begin()), {}});
        if (one.is_written || other->is_written) compare_buffers(comparison, one, *other);
    }
    return comparison;
}

std::string comparison_sentence(const Comparison& comparison, bool of_launches) {
    const std::uint64_t compared = comparison.compared, differing = comparison.differing;
    const std::uint64_t missing = comparison.not_recorded;
    if (compared == 0) {
        return of_launches ? tr("The two launches have no recorded result of the same name to compare.")
                           : tr("The two runs have no recorded result in common to compare.");
    }
    std::string result = tr("The {} elements compared are equal.", grouped(compared));
    if (differing > 0 && of_launches) {
        result =
            trn("{} of {} elements differs between the two launches.",
                "{} of {} elements differ between the two launches.", differing, grouped(differing), grouped(compared));
    } else if (differing > 0) {
        result =
            trn("{} of {} elements differs between the two runs.", "{} of {} elements differ between the two runs.",
                differing, grouped(differing), grouped(compared));
    } else if (missing == 0 && of_launches) {
        result = trn("Both launches give the same result in {} element.",
                     "Both launches give the same result in all {} elements.", compared, grouped(compared));
    } else if (missing == 0) {
        result = trn("Both runs give the same result in {} element.",
                     "Both runs give the same result in all {} elements.", compared, grouped(compared));
    }
    if (missing == 0) return result;
    return sentences(
        // TRANSLATORS: A number of elements.
        {result, trn("{} more was not recorded.", "{} more were not recorded.", missing, grouped(missing))});
}

} // namespace gridlens
