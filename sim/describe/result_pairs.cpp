// Names say little, since a right answer may use any. So a result is looked for by its values among all that the host
// was given, and only then is a wrong one sought, by its name or its length. A name binds in one case: where a kernel
// wrote an array of the result's own name, so that two results in each other's place do not pass.
#include "sim/describe/result_pairs.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace gridlens {
namespace {

class ResultPairer {
public:
    ResultPairer(const Trace& reference, const Trace& run, std::optional<double> tolerance)
        : wanted_(reference.results->arrays), given_(run.results->arrays), run_(run), tolerance_(tolerance) {}

    std::vector<ResultPair> pair() {
        const bool hands_back = std::ranges::any_of(wanted_, is_handed_back);
        std::vector<ResultPair> pairs;
        for (const ResultArray& array : wanted_) {
            if (!array.is_computed) continue;
            pairs.push_back(
                {.expected = &array,
                 .is_optional = array.is_handed_on || array.is_replaced || (hands_back && !array.reaches_host)});
        }
        for (ResultPair& pair : pairs) {
            if (!pair.is_optional) find_right(pair);
        }
        for (ResultPair& pair : pairs) {
            if (!pair.is_optional && pair.found == nullptr) find_wrong(pair);
            if (pair.expected->is_replaced) find_earlier(pair);
        }
        for (ResultPair& pair : pairs) {
            if (pair.is_optional && pair.expected->reaches_host && pair.found == nullptr) find_right(pair);
        }
        return pairs;
    }

private:
    static bool is_handed_back(const ResultArray& array) { return array.is_computed && array.reaches_host; }

    /// Whether only the first element of each is meant.
    static bool starts_alike(const ResultArray& given, const ResultArray& wanted) {
        return wanted.has_leftovers ? given.has_leftovers || given.size == wanted.size
                                    : given.has_leftovers && wanted.size == wanted.type.size;
    }

    bool is_bare() const { return !run_.request.bare.reference_parameters.empty() && !run_.launches.empty(); }

    bool has_name_of(const ResultArray& given, const ResultArray& wanted) const {
        if (is_bare()) {
            const Kernel& kernel = run_.program.kernels.at(run_.launches.front().kernel);
            const auto own = std::ranges::find(kernel.parameters, given.name, &Parameter::name);
            if (own != kernel.parameters.end())
                return name_in_reference(run_.request.bare, kernel, own - kernel.parameters.begin()) == wanted.name;
        }
        return !wanted.name.empty() && given.name == wanted.name;
    }

    /// Those that are still free, and that the host got if the reference's host did.
    std::vector<const ResultArray*> candidates(const ResultArray& wanted) const {
        std::vector<const ResultArray*> all, bound;
        for (const ResultArray& given : given_) {
            if (given.is_replaced || taken_.contains(&given) || (wanted.reaches_host && !given.reaches_host)) continue;
            all.push_back(&given);
            const bool is_final = given.is_computed && !given.is_handed_on && given.size == wanted.size;
            if ((is_final || is_bare()) && has_name_of(given, wanted)) bound.push_back(&given);
        }
        std::ranges::sort(all, {}, [](const ResultArray* array) { return std::pair(!array->is_computed, array); });
        return bound.empty() ? all : bound;
    }

    void take(ResultPair& pair, const ResultArray& given, ValueDifference difference) {
        pair.found = &given;
        pair.difference = std::move(difference);
        taken_.insert(&given);
    }

    void find_right(ResultPair& pair) {
        for (const ResultArray* given : candidates(*pair.expected)) {
            ValueDifference difference = compare_values(*pair.expected, *given, tolerance_);
            // An array may be padded. But any long one might begin with a few zeros.
            const bool is_padded = difference.length > difference.expected_length;
            const bool is_telling = difference.expected_length >= 8 || has_name_of(*given, *pair.expected) ||
                                    starts_alike(*given, *pair.expected);
            const bool is_open = difference.compared == 0 && given->size != pair.expected->size;
            if (!difference.agrees() || is_open || (is_padded && !is_telling)) continue;
            if (!given->is_computed && !has_name_of(*given, *pair.expected) && has_handed_back()) continue;
            return take(pair, *given, std::move(difference));
        }
    }

    bool has_handed_back() const { return std::ranges::any_of(given_, is_handed_back); }

    void find_wrong(ResultPair& pair) {
        const ResultArray& wanted = *pair.expected;
        std::vector<const ResultArray*> choices = candidates(wanted);
        if (wanted.reaches_host && !has_handed_back()) {
            for (const ResultArray& given : given_) {
                if (given.is_computed && !taken_.contains(&given)) choices.push_back(&given);
            }
        }
        std::optional<std::tuple<bool, bool, std::uint64_t>> best;
        ResultPair closest;
        for (const ResultArray* given : choices) {
            ValueDifference difference = compare_values(wanted, *given, tolerance_);
            const bool is_named = has_name_of(*given, wanted);
            const bool is_cut_short = difference.length < difference.expected_length && difference.differing == 0 &&
                                      difference.compared > 0 && given->is_computed;
            if (difference.length != difference.expected_length && !is_cut_short && !starts_alike(*given, wanted))
                continue;
            // Scratch memory and inputs are often of a result's length.
            const bool is_spare = !given->is_computed || given->is_handed_on;
            if (is_spare && !is_named && has_handed_back()) continue;
            // With as little to go on as its length, an input would be blamed.
            if (!given->is_computed && !is_named && given->copied_at.line == 0) continue;
            const std::tuple rank{!given->is_computed, !is_named, difference.differing};
            if (best && *best <= rank) continue;
            best = rank;
            closest = {.found = given, .difference = std::move(difference)};
        }
        if (best) take(pair, *closest.found, std::move(closest.difference));
    }

    /// Results that later ones replaced are compared one by one, if both programs have as many of that size.
    void find_earlier(ResultPair& pair) {
        const auto is_like = [&](const ResultArray& array) {
            return array.is_replaced && array.size == pair.expected->size;
        };
        if (std::ranges::count_if(wanted_, is_like) != std::ranges::count_if(given_, is_like)) return;
        const auto given = std::ranges::find_if(
            given_, [&](const ResultArray& array) { return is_like(array) && !taken_.contains(&array); });
        if (given != given_.end()) take(pair, *given, compare_values(*pair.expected, *given, tolerance_));
    }

    const std::vector<ResultArray>&wanted_, &given_;
    const Trace& run_;
    std::optional<double> tolerance_;
    std::set<const ResultArray*> taken_;
};

} // namespace

std::vector<ResultPair> pair_results(const Trace& reference, const Trace& run, std::optional<double> tolerance) {
    return ResultPairer(reference, run, tolerance).pair();
}

std::string name_in_reference(const BareLaunch& bare, const Kernel& kernel, std::size_t parameter) {
    const Parameter& own = kernel.parameters.at(parameter);
    const bool has_every_name = std::ranges::all_of(bare.reference_parameters, [&](const ParameterName& theirs) {
        return std::ranges::count(kernel.parameters, theirs.name, &Parameter::name) > 0;
    });
    if (has_every_name) return own.name;
    // Otherwise the pointers correspond in their order, and so do the numbers.
    auto place =
        std::ranges::count(std::span(kernel.parameters).first(parameter), own.is_pointer, &Parameter::is_pointer);
    for (const ParameterName& theirs : bare.reference_parameters) {
        if (theirs.is_pointer == own.is_pointer && place-- == 0) return theirs.name;
    }
    return "";
}

} // namespace gridlens
