#include "sim/describe/result_values.h"

#include "sim/describe/compare.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

namespace gridlens {
namespace {

constexpr std::size_t most_wrong_ranges = 4096, most_examples = 3;

/// An array as the numbers of its elements' fields, one after another.
struct NumberRow {
    const ResultArray& array;
    ValueType type;

    std::uint64_t width() const { return type.fields.size(); }
    std::uint64_t count() const { return array.size / type.size * width(); }
    std::uint64_t kept() const { return array.values.size() / type.size * width(); }
    Scalar scalar(std::uint64_t at) const { return type.fields[at % width()].scalar; }
    std::span<const std::uint8_t> element(std::uint64_t number) const {
        return std::span(array.values).subspan(number * type.size, type.size);
    }
    std::uint64_t bits(std::uint64_t at) const { return field_bits(type.fields[at % width()], element(at / width())); }
    double number(std::uint64_t at) const { return to_number(scalar(at), bits(at)); }
    bool is_unset(std::uint64_t at) const {
        const std::uint64_t offset = at / width() * type.size + type.fields[at % width()].offset;
        return !array.unset.empty() && overlaps(array.unset, {offset, offset + size_of(scalar(at))});
    }
};

/// Padding is never more than half of a struct, so fields that cover less are not all of them.
bool is_described(const ValueType& type) {
    std::uint64_t covered = 0;
    for (const Field& field : type.fields) covered += field.scalar == Scalar::Opaque ? 0 : size_of(field.scalar);
    return 2 * covered > type.size;
}

std::pair<NumberRow, NumberRow> number_rows(const ResultArray& expected, const ResultArray& found) {
    const bool knows_expected = is_described(expected.type), knows_found = is_described(found.type);
    const ValueType known = knows_expected ? expected.type : knows_found ? found.type : type_of(Scalar::U8);
    NumberRow wanted{expected, known}, given{found, knows_found ? found.type : known};
    // A kernel may take its memory as bytes, or as wider words.
    if (wanted.count() != given.count() && expected.size == found.size) {
        if (wanted.type.size == 1) wanted.type = given.type;
        given.type = wanted.type;
    }
    return {wanted, given};
}

/// What the expected numbers show of the rounding that they may have met.
struct Magnitudes {
    double typical = 0;     ///< The median. A sum that cancels to nearly 0 keeps the rounding of terms of this size.
    double exact_below = 0; ///< Whole numbers below this have met none.
};

Magnitudes magnitudes_of(const NumberRow& row, std::uint64_t count) {
    constexpr std::uint64_t most_samples = 4096, many = 16;
    std::vector<double> sizes;
    for (std::uint64_t at = 0; at < count; at += (count / most_samples) | 1) {
        if (is_floating(row.scalar(at)) && !row.is_unset(at) && std::isfinite(row.number(at)))
            sizes.push_back(std::abs(row.number(at)));
    }
    if (sizes.empty()) return {};
    std::ranges::sort(sizes);
    const bool are_whole = std::ranges::all_of(sizes, [](double size) { return size == std::floor(size); });
    // A few large floats may well be whole by chance.
    return {sizes[(sizes.size() - 1) / 2], !are_whole ? 0 : sizes.size() >= many ? 0x1p23 : 0x1p16};
}

class ValueComparer {
public:
    ValueComparer(const std::pair<NumberRow, NumberRow>& rows, std::optional<double> tolerance)
        : wanted_(rows.first), given_(rows.second), tolerance_(tolerance) {}

    ValueDifference compare() {
        const std::uint64_t width = given_.width(), expected = wanted_.array.has_leftovers
                                                                   ? std::min(wanted_.width(), wanted_.count())
                                                                   : wanted_.count();
        const std::uint64_t count = std::min(expected, given_.count()),
                            kept = std::min({count, wanted_.kept(), given_.kept()});
        result_.length = given_.count() / width;
        result_.expected_length = (expected + width - 1) / width;
        result_.compared = (count + width - 1) / width;
        if (is_identical()) return result_;
        if (!is_described(wanted_.array.type) && !is_described(given_.array.type)) {
            result_.not_compared = std::exchange(result_.compared, 0);
            return result_;
        }
        magnitudes_ = magnitudes_of(wanted_, kept);
        for (std::uint64_t at = 0; at < kept; ++at) {
            if (agree_at(at)) continue;
            add_wrong(at);
            at += width - 1 - at % width;
        }
        if (result_.differing > 0 && wanted_.array.follows_order && has_same_elements()) {
            result_ = {result_.length, result_.expected_length, result_.compared};
            result_.is_reordered = true;
        }
        if (kept < count) judge_rest((count - kept) / width);
        return result_;
    }

private:
    bool has_same_layout() const {
        return wanted_.array.size == given_.array.size && wanted_.type.size == given_.type.size &&
               std::ranges::equal(wanted_.type.fields, given_.type.fields, {}, &Field::scalar, &Field::scalar);
    }

    bool is_identical() const {
        const ResultArray &one = wanted_.array, &other = given_.array;
        if (!has_same_layout() || one.unset != other.unset) return false;
        return one.values.size() == one.size ? one.values == other.values : one.digest == other.digest;
    }

    bool agree_at(std::uint64_t at) {
        const Scalar one = wanted_.scalar(at), other = given_.scalar(at);
        if (one == Scalar::Pointer || wanted_.is_unset(at)) return true;
        if (given_.is_unset(at)) return false;
        if (!is_floating(one) && !is_floating(other) && size_of(one) == size_of(other))
            return wanted_.bits(at) == given_.bits(at);
        const double expected = wanted_.number(at), found = given_.number(at), gap = std::abs(found - expected);
        if (expected == found || (std::isnan(expected) && std::isnan(found))) return true;
        if (!std::isfinite(gap) || !is_floating(one)) return false;
        const bool is_half = one == Scalar::F16 || other == Scalar::F16;
        if (!tolerance_ && !is_half && std::abs(expected) < magnitudes_.exact_below && found == std::floor(found))
            return false;
        const double tolerance = tolerance_.value_or(std::max(usual_tolerance(one), usual_tolerance(other)));
        if (gap > tolerance * std::max(std::abs(expected), magnitudes_.typical)) return false;
        result_.rounded += std::exchange(last_rounded_, at / given_.width()) != at / given_.width() ? 1 : 0;
        result_.tolerance = std::max(result_.tolerance, tolerance);
        result_.largest_rounding = std::max(result_.largest_rounding, gap);
        return true;
    }

    void add_wrong(std::uint64_t at) {
        const std::uint64_t element = at / given_.width();
        ++result_.differing;
        std::vector<Range>& ranges = result_.ranges;
        if (!ranges.empty() && ranges.back().end == element) {
            ++ranges.back().end;
        } else if (ranges.size() < most_wrong_ranges) {
            ranges.push_back({element, element + 1});
        }
        if (result_.examples.size() == most_examples) return;
        const bool is_alike = wanted_.width() == given_.width();
        const auto text = [&](const NumberRow& row) {
            return is_alike ? format_value(row.type, row.element(element))
                            : format_scalar(row.scalar(at), row.bits(at));
        };
        result_.examples.push_back({element, text(wanted_), given_.is_unset(at) ? "" : text(given_)});
    }

    bool has_same_elements() const {
        const auto sorted = [](const NumberRow& row) {
            std::vector<std::string_view> elements;
            for (std::uint64_t at = 0; at < row.count(); at += row.width()) {
                const auto* const start = reinterpret_cast<const char*>(row.element(at / row.width()).data());
                if (!row.is_unset(at)) elements.emplace_back(start, row.type.size);
            }
            std::ranges::sort(elements);
            return elements;
        };
        return has_same_layout() && wanted_.kept() == wanted_.count() && given_.kept() == given_.count() &&
               sorted(wanted_) == sorted(given_);
    }

    /// Of the elements past the budget there is only a digest, which shows neither rounding nor padding.
    void judge_rest(std::uint64_t elements) {
        const ResultArray &one = wanted_.array, &other = given_.array;
        const auto digest = [](const ResultArray& array) {
            if (array.values.size() < array.size) return array.digest;
            return std::hash<std::string_view>()({reinterpret_cast<const char*>(array.values.data()), array.size});
        };
        if (has_same_layout() && digest(one) == digest(other)) return;
        result_.compared -= elements;
        result_.not_compared = elements;
        const Scalar scalar = wanted_.type.scalar();
        const bool is_exact = scalar != Scalar::Opaque && scalar != Scalar::Pointer && !is_floating(scalar);
        result_.rest_differs =
            has_same_layout() && one.unset.empty() && (!other.unset.empty() || (is_exact && !one.follows_order));
    }

    NumberRow wanted_, given_;
    std::optional<double> tolerance_;
    Magnitudes magnitudes_;
    std::uint64_t last_rounded_ = ~std::uint64_t{0};
    ValueDifference result_;
};

} // namespace

double usual_tolerance(Scalar scalar) {
    return scalar == Scalar::F16 ? 1e-2 : scalar == Scalar::F32 ? 1e-4 : scalar == Scalar::F64 ? 1e-9 : 0;
}

ValueDifference compare_values(const ResultArray& expected, const ResultArray& found, std::optional<double> tolerance) {
    return ValueComparer(number_rows(expected, found), tolerance).compare();
}

} // namespace gridlens
