#include "app/scene/place_names.h"

#include "sim/describe/summary.h"
#include "sim/text/strings.h"
#include "sim/text/words.h"
#include "sim/trace/buffer_shape.h"

#include <charconv>
#include <stdexcept>

namespace gridlens::view {
namespace {

using Numbers = std::vector<std::uint64_t>;

[[noreturn]] void refuse_form() {
    throw std::runtime_error(tr("Type an element as out[7][13] or 7,13, or type thread 300 or block 2,1."));
}

/// At least one, with any brackets and commas around them.
Numbers numbers_in(std::string_view text) {
    constexpr std::string_view between = "[](), \t";
    Numbers numbers;
    for (text = trimmed(text, between); !text.empty(); text = trimmed(text, between)) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), numbers.emplace_back());
        if (error != std::errc{}) refuse_form();
        text.remove_prefix(end - text.data());
    }
    if (numbers.empty()) refuse_form();
    return numbers;
}

/// One number is the flat one; more are x, y and z.
std::optional<std::uint64_t> flat_in(Dim3 size, Numbers at) {
    if (at.size() == 1) return at[0] < size.count() ? std::optional(at[0]) : std::nullopt;
    if (at.size() > 3) return {};
    at.resize(3);
    if (at[0] >= size.x || at[1] >= size.y || at[2] >= size.z) return {};
    return (at[2] * size.y + at[1]) * size.x + at[0];
}

Selection thread_in_block(const Launch& launch, const Numbers& block_at, const Numbers& thread_at) {
    const std::optional<std::uint64_t> block = flat_in(launch.grid, block_at),
                                       thread = flat_in(launch.block, thread_at);
    if (!block) {
        throw std::runtime_error(
            tr("There is no such block. The last is {}.", position_text(launch.grid, launch.grid.count() - 1)));
    }
    if (!thread) {
        throw std::runtime_error(tr("There is no such thread. A block's last is {}.",
                                    position_text(launch.block, launch.block.count() - 1)));
    }
    return Selection::of_thread({*block, static_cast<std::uint32_t>(*thread)});
}

Selection thread_in_grid(const Launch& launch, const Numbers& at) {
    const Numbers sides =
        at.size() == 1 ? Numbers{launch.block.count()} : Numbers{launch.block.x, launch.block.y, launch.block.z};
    Numbers block, thread;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
        if (axis == sides.size()) refuse_form();
        block.push_back(at[axis] / sides[axis]);
        thread.push_back(at[axis] % sides[axis]);
    }
    if (flat_in(launch.grid, block)) return thread_in_block(launch, block, thread);
    if (at.size() == 1)
        throw std::runtime_error(tr("There is no such thread. The last is thread {}.", thread_total(launch) - 1));
    throw std::runtime_error(tr("There is no such thread. The grid is {} threads wide and {} high.",
                                std::uint64_t{launch.grid.x} * launch.block.x,
                                std::uint64_t{launch.grid.y} * launch.block.y));
}

Selection element_at(const Buffer& buffer, const Numbers& subscripts, std::uint64_t shared_block) {
    if (const std::optional<std::uint64_t> element = element_with(buffer, subscripts)) {
        return Selection::of_element(buffer.name, static_cast<std::int64_t>(*element),
                                     buffer.space == Space::Shared ? shared_block : 0);
    }
    std::string shape = buffer.name;
    for (const std::uint64_t side : sides_of(buffer)) shape += fmt::format("[{}]", side);
    throw std::runtime_error(tr("There is no such element. The buffer is {}.", shape));
}

} // namespace

Selection place_named(const Launch& launch, std::string_view typed, std::uint64_t shared_block) {
    typed = trimmed(typed);
    const std::size_t bracket = typed.find('[');
    if (bracket != std::string_view::npos && bracket > 0) {
        const std::string name(trimmed(typed.substr(0, bracket)));
        const std::uint16_t buffer = buffer_named(launch, name);
        if (buffer != no_buffer)
            return element_at(launch.buffers[buffer], numbers_in(typed.substr(bracket)), shared_block);
        std::vector<std::string> names;
        names.reserve(launch.buffers.size());
        for (const Buffer& known : launch.buffers) names.push_back(known.name);
        throw std::runtime_error(names.empty()
                                     ? tr("This launch has no buffer.")
                                     : tr("There is no buffer {}. There are: {}.", name, joined(names, ", ")));
    }

    constexpr std::string_view block_word = "block", thread_word = "thread";
    std::string lower = lower_case(typed);
    // TRANSLATORS: The words that "Go to" takes, as in "block 2,1" and "thread 300". Small letters.
    for (const auto& [own, usual] : {std::pair(tr("block"), block_word), std::pair(tr("thread"), thread_word)}) {
        if (const std::size_t at = lower.find(own); at != std::string::npos && lower.find(usual) == std::string::npos)
            lower.replace(at, own.size(), usual);
    }
    const std::string_view words = lower;
    const std::size_t thread = words.find(thread_word);
    if (thread == 0) return thread_in_grid(launch, numbers_in(words.substr(thread_word.size())));
    if (words.starts_with(block_word)) {
        return thread_in_block(
            launch, numbers_in(words.substr(0, thread).substr(block_word.size())),
            thread == std::string_view::npos ? Numbers{0} : numbers_in(words.substr(thread + thread_word.size())));
    }
    const Numbers numbers = numbers_in(typed);
    if (launch.colour_buffer >= launch.buffers.size()) return thread_in_grid(launch, numbers);
    const Buffer& buffer = launch.buffers[launch.colour_buffer];
    // An index past the end is most likely that of a thread which the guard stopped.
    const bool is_spare_thread = numbers.size() == 1 && bracket != 0 && numbers[0] >= buffer.length;
    return is_spare_thread && numbers[0] < thread_total(launch) ? thread_in_grid(launch, numbers)
                                                                : element_at(buffer, numbers, shared_block);
}

} // namespace gridlens::view
