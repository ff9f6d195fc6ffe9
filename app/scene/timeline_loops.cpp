#include "app/scene/timeline_loops.h"

namespace gridlens::view {
namespace {

constexpr std::size_t longest_round = 64, fewest_rounds = 6, rounds_before_fold = 2, deepest_nest = 3;
/// A shorter timeline is drawn whole.
constexpr std::size_t fewest_pieces = 32;

std::vector<TimelinePiece> fold_inner_loops(std::span<const TimelineStep> steps,
                                            const std::vector<TimelinePiece>& pieces) {
    const auto are_alike = [&](const TimelinePiece& one, const TimelinePiece& other) {
        const TimelineStep &first = steps[one.first], &second = steps[other.first];
        return first.where == second.where && first.kind == second.kind && first.stream == second.stream &&
               one.rounds == other.rounds;
    };
    std::vector<TimelinePiece> folded;
    for (std::size_t at = 0; at < pieces.size();) {
        std::size_t length = 1, rounds = 0;
        for (; length <= longest_round; ++length) {
            std::size_t end = at + length;
            while (end < pieces.size() && are_alike(pieces[end], pieces[end - length])) ++end;
            rounds = (end - at) / length;
            if (rounds >= fewest_rounds) break;
        }
        if (rounds < fewest_rounds) {
            folded.push_back(pieces[at++]);
            continue;
        }
        const std::size_t cut = at + rounds_before_fold * length, last_round = at + (rounds - 1) * length;
        for (; at < cut; ++at) folded.push_back(pieces[at]);
        folded.push_back({pieces[cut].first, pieces[last_round].first, rounds - rounds_before_fold - 1});
        for (at = last_round; at < last_round + length; ++at) folded.push_back(pieces[at]);
    }
    return folded;
}

} // namespace

std::vector<TimelinePiece> fold_loops(std::span<const TimelineStep> steps) {
    std::vector<TimelinePiece> pieces;
    pieces.reserve(steps.size());
    for (std::size_t step = 0; step < steps.size(); ++step) pieces.push_back({step, step + 1});
    for (std::size_t depth = 0; depth < deepest_nest && pieces.size() >= fewest_pieces; ++depth)
        pieces = fold_inner_loops(steps, pieces);
    return pieces;
}

} // namespace gridlens::view
