#include "sim/describe/summary.h"

#include "sim/describe/colour_mode.h"
#include "sim/text/file_kind.h"
#include "sim/text/words.h"
#include "sim/trace/buffer_shape.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace gridlens {
namespace {

/// To the buffer that colours the grid, by any one thread.
std::uint32_t most_touches(const Launch& launch) {
    constexpr std::size_t most_patterns = 256; // The sentence is made for every frame.
    std::uint16_t most = 0;
    if (launch.patterns.size() > most_patterns) return most;
    for (const BlockPattern& pattern : launch.patterns) {
        for (const ThreadCell& cell : pattern.threads) most = std::max(most, coloured_touch(launch, cell).count);
    }
    return most;
}

/// Names the colour buffer, and counts apart the threads that worked and have no element there.
std::string roles_sentences(const Launch& launch, std::uint64_t handled, std::uint64_t total) {
    const std::string& name = launch.buffers[launch.colour_buffer].name;
    const std::uint64_t helpers = launch.helpers, others = launch.counts.worked - handled - helpers;
    const bool shares = std::ranges::any_of(
        launch.buffers, [](const Buffer& buffer) { return buffer.space == Space::Shared && buffer.is_written; });
    std::vector<std::string> parts{
        most_touches(launch) > 1
            // TRANSLATORS: The last placeholder is a buffer's name.
            ? trn("{} of {} threads handled elements of {}.", "{} of {} threads handled elements of {}.", handled,
                  grouped(handled), grouped(total), name)
            // TRANSLATORS: The last placeholder is a buffer's name.
            : trn("{} of {} threads handled an element of {}.", "{} of {} threads handled an element of {}.", handled,
                  grouped(handled), grouped(total), name)};
    if (helpers > 0) {
        // TRANSLATORS: A number of threads.
        parts.push_back(shares ? trn("{} only helped.", "{} only helped.", helpers, grouped(helpers))
                               // TRANSLATORS: A number of threads, which have no element of the buffer just named.
                               : trn("{} worked without one.", "{} worked without one.", helpers, grouped(helpers)));
    }
    if (others > 0) {
        // TRANSLATORS: A number of threads.
        parts.push_back(trn("{} began with another buffer.", "{} began with another buffer.", others, grouped(others)));
    }
    return sentences(parts);
}

std::string worked_sentence(const Launch& launch, std::uint64_t total) {
    const std::uint64_t worked = launch.counts.worked;
    const std::string some = grouped(worked), all = grouped(total);
    if (launch.colour_buffer == no_buffer || !launch.handled) {
        if (worked == total) return trn("{} thread did its work.", "All {} threads did their work.", total, all);
        return trn("{} of {} threads did work.", "{} of {} threads did work.", worked, some, all);
    }
    if (*launch.handled < worked) return roles_sentences(launch, *launch.handled, total);
    if (launch.colour_by_read && most_touches(launch) > 1) return roles_sentences(launch, worked, total);
    if (const std::uint32_t most = most_touches(launch); most > 1) {
        if (most == UINT16_MAX) {
            if (worked < total)
                return trn("{} of {} threads worked, with many writes.",
                           "{} of {} threads worked, with many writes each.", worked, some, all);
            return trn("{} thread worked, with many writes.", "All {} threads worked, with many writes each.", total,
                       all);
        }
        const std::string writes = trn("{} write", "{} writes", most, grouped(most));
        if (worked < total)
            // TRANSLATORS: The last placeholder is as "4 writes".
            return trn("{} of {} threads worked, with up to {}.", "{} of {} threads worked, with up to {} each.",
                       worked, some, all, writes);
        // TRANSLATORS: The last placeholder is as "4 writes".
        return trn("{} thread worked, with up to {}.", "All {} threads worked, with up to {} each.", total, all,
                   writes);
    }
    if (worked == total) return trn("{} thread handled an element.", "All {} threads handled an element.", total, all);
    return trn("{} of {} threads handled an element.", "{} of {} threads handled an element.", worked, some, all);
}

std::string stopped_sentence(const Program& program, const Launch& launch) {
    std::vector<std::string> texts;
    for (const Guard& guard : launch.guards) {
        if (!guard.is_guard || guard.stopped == 0 || guard.site >= program.sites.size()) continue;
        const std::string& text = program.sites[guard.site].text;
        if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
    }
    const std::string count = grouped(launch.counts.stopped);
    // TRANSLATORS: The guard's code, such as i < n; a number of threads.
    if (texts.size() == 1) return tr("The guard {} stopped {}.", texts[0], count);
    // TRANSLATORS: The code of two guards; a number of threads.
    if (texts.size() == 2) return tr("The guards {} and {} stopped {}.", texts[0], texts[1], count);
    // TRANSLATORS: A number of threads.
    return tr("Guards stopped {}.", count);
}

std::string size_text(Dim3 size) {
    if (size.z != 1) return fmt::format("dim3({}, {}, {})", size.x, size.y, size.z);
    return size.y != 1 ? fmt::format("dim3({}, {})", size.x, size.y) : std::to_string(size.x);
}

std::string guest_launch_text(FileKind language, const std::string& name, const Launch& launch,
                              std::vector<std::string> arguments) {
    const auto tuple = [](Dim3 size) {
        const std::string text = size_text(size);
        return text.substr(text.starts_with("dim3") ? text.find('(') : 0);
    };
    const std::string shared = std::to_string(launch.shared_bytes);
    if (language == FileKind::Python) {
        return fmt::format("{}[{}, {}{}]({})", name, tuple(launch.grid), tuple(launch.block),
                           launch.shared_bytes > 0 ? ", 0, " + shared : "", joined(arguments, ", "));
    }
    arguments.insert(arguments.end(), {"grid_dim=" + tuple(launch.grid), "block_dim=" + tuple(launch.block)});
    if (launch.shared_bytes > 0) arguments.push_back("shared_mem_bytes=" + shared);
    return fmt::format("{}({})", name, joined(arguments, ", "));
}

std::string verdict_sentence(const OrderCheck& order) {
    switch (order.verdict) {
    case Verdict::Independent:
        if (!order.explanation.empty())
            return sentences({tr("No block touches what another writes."), order.explanation});
        return tr("Any block order gives this result: no block touches what another writes.");
    case Verdict::Atomics:
        return sentences({tr("Blocks meet only through atomics."), order.explanation});
    case Verdict::Conflict:
        // Where both orders agree, the explanation knows whether others must: the threads may all store one value.
        return sentences({!order.reverse_differs       ? tr("Blocks race, so the result can depend on timing.")
                          : *order.reverse_differs > 0 ? tr("The result depends on block order.")
                                                       : tr("Blocks race."),
                          order.explanation});
    default:
        return sentences({tr("Block order is unchecked."), order.explanation});
    }
}

} // namespace

std::uint64_t thread_total(const Launch& launch) {
    std::uint64_t total = 1;
    for (const std::uint64_t factor :
         {launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y, launch.block.z}) {
        if (__builtin_mul_overflow(total, factor, &total)) total = UINT64_MAX;
    }
    return total;
}

std::string summary_sentence(const Program& program, const Launch& launch) {
    if (!launch.refusal.empty()) return tr("The launch was refused, so no thread ran.");
    const ThreadCounts& counts = launch.counts;
    const std::uint64_t total = thread_total(launch);
    if (counts.recorded() == 0) {
        if (!launch.finished) return tr("The launch was stopped before any block had finished.");
        return trn("{} thread was launched. What it did was not recorded.",
                   "{} threads were launched. What they did was not recorded.", total, grouped(total));
    }
    std::vector<std::string> parts{worked_sentence(launch, total)};
    if (counts.stopped > 0) parts.push_back(stopped_sentence(program, launch));
    if (const std::uint64_t count = counts.faulted; count > 0) {
        // TRANSLATORS: A number of threads.
        parts.push_back(trn("{} made an invalid access.", "{} made an invalid access.", count, grouped(count)));
    }
    // TRANSLATORS: A number of threads.
    if (counts.idle > 0) parts.push_back(trn("{} was idle.", "{} were idle.", counts.idle, grouped(counts.idle)));
    if (counts.recorded() < total) {
        const std::uint64_t rest = total - counts.recorded();
        // TRANSLATORS: A number of threads.
        parts.push_back(launch.finished ? trn("{} was not recorded.", "{} were not recorded.", rest, grouped(rest))
                                        // TRANSLATORS: A number of threads.
                                        : tr("The launch was stopped with {} still to run.", grouped(rest)));
    }
    return sentences(parts);
}

std::string verdict_line(const Launch& launch) {
    if (!launch.refusal.empty()) return {};
    const OrderCheck& order = launch.order;
    std::vector<std::string> parts{verdict_sentence(order)};
    if (order.from_simulator && order.verdict != Verdict::Unchecked) {
        parts.push_back(tr("(Checked on the simulator.)"));
    }
    if (order.gpu_differs) {
        const std::uint64_t count = *order.gpu_differs;
        parts.push_back(count == 0 ? tr("The GPU's result equals the simulator's.")
                                   : trn("The GPU's result differs from the simulator's in {} element.",
                                         "The GPU's result differs from the simulator's in {} elements.", count,
                                         grouped(count)));
    }
    return sentences(parts);
}

std::string launch_text(const Program& program, const Launch& launch) {
    std::vector<std::string> sizes{size_text(launch.grid), size_text(launch.block)}, arguments;
    if (launch.shared_bytes > 0) sizes.push_back(std::to_string(launch.shared_bytes));
    arguments.reserve(launch.arguments.size());
    for (const Argument& argument : launch.arguments) arguments.push_back(argument.text);
    const std::string name = launch.kernel < program.kernels.size() ? program.kernels[launch.kernel].name : "?";
    const FileKind language = program.files.empty() ? FileKind::Cuda : file_kind(program.files.front().path);
    if (is_guest(language)) return guest_launch_text(language, name, launch, arguments);
    return fmt::format("{}<<<{}>>>({})", name, joined(sizes, ", "), joined(arguments, ", "));
}

std::string position_text(Dim3 shape, std::uint64_t flat) {
    if (shape.count() == 0 || (shape.y == 1 && shape.z == 1)) return std::to_string(flat);
    const Dim3 at = shape.unflatten(flat);
    return shape.z == 1 ? fmt::format("({}, {})", at.x, at.y) : fmt::format("({}, {}, {})", at.x, at.y, at.z);
}

std::string thread_name(const Launch& launch, ThreadId id) {
    return tr("Block {}, thread {}", position_text(launch.grid, id.block), position_text(launch.block, id.thread));
}

std::string element_name(const Buffer& buffer, std::int64_t element, bool with_row) {
    std::string name = fmt::format("{}[{}]", buffer.name, element);
    if (element < 0 || (!with_row && !buffer.is_subscripted)) return name;
    std::vector<std::uint64_t> at = subscripts_of(buffer, static_cast<std::uint64_t>(element));
    if (buffer.is_subscripted) return fmt::format("{}[{}]", buffer.name, fmt::join(at, "]["));
    if (at.size() == 1) return name;
    std::string channel;
    if (buffer.has_channels) {
        channel = tr("channel {}", at.back());
        at.pop_back();
    }
    const std::string place = tr("row {}, column {}", at[at.size() - 2], at.back());
    at.resize(at.size() - 2);
    const std::string slice = at.empty() ? "" : tr("slice {}", fmt::format("{}", fmt::join(at, ".")));
    return fmt::format("{} ({})", name, joined({slice, place, channel}, ", "));
}

std::string type_text(const Buffer& buffer) {
    std::vector<std::uint64_t> sides = sides_of(buffer);
    const std::uint64_t product = std::reduce(sides.begin(), sides.end(), std::uint64_t{1}, std::multiplies());
    if (product != buffer.length) sides = {buffer.length};
    return fmt::format("{}[{}]", buffer.type.name, fmt::join(sides, "]["));
}

const Order& order_of(const Request& request, std::uint32_t launch) {
    for (const LaunchChange& change : request.changes) {
        if (change.launch == launch && change.block_order) return *change.block_order;
    }
    return request.block_order;
}

std::string order_name(const Order& order) {
    return std::array{tr("forward"), tr("reverse"), tr("shuffled"), tr("by hand"), tr("parallel")}.at(
        static_cast<std::size_t>(order.kind));
}

std::string run_name(const Trace& trace, std::uint32_t launch) {
    if (trace.request.device == DeviceKind::Cuda) return trace.device_name;
    switch (order_of(trace.request, launch).kind) {
    case OrderKind::Forward:
        return tr("simulator, forward order");
    case OrderKind::Reverse:
        return tr("simulator, reverse order");
    case OrderKind::Shuffle:
        return tr("simulator, shuffled order");
    case OrderKind::Listed:
        return tr("simulator, listed order");
    default:
        return tr("simulator, in parallel");
    }
}

} // namespace gridlens
