#include "sim/runtime/timeline.h"

#include <algorithm>
#include <utility>

namespace gridlens::runtime {
namespace {

constexpr std::size_t longest_text = 80;

/// The first line that is not empty, cut between characters.
std::string start_of(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
    std::size_t length = std::min({text.find('\n'), text.size(), longest_text});
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
    return std::string(text.substr(0, length));
}

} // namespace

void Timeline::send(TimelineStep step) {
    if (steps_++ < most_steps) sink_.add_step(std::move(step));
}

void Timeline::finish() {
    flush();
    if (steps_ > most_steps) sink_.add_step({.kind = StepKind::Omitted, .bytes = steps_ - most_steps});
}

void Timeline::flush() {
    if (!open_print_) return;
    open_print_->text = start_of(open_print_->text);
    send(*std::exchange(open_print_, std::nullopt));
}

void Timeline::add(TimelineStep step) {
    flush();
    step.end = now();
    send(std::move(step));
}

void Timeline::add_host_print(Location where, std::string_view text) {
    if (open_print_ && open_print_->where.line != where.line) flush();
    if (!open_print_) open_print_ = TimelineStep{.kind = StepKind::HostPrint, .where = where, .start = now()};
    if (open_print_->text.size() <= longest_text) open_print_->text += text.substr(0, 2 * longest_text);
    open_print_->bytes += text.size();
    open_print_->end = now();
}

void Timeline::add_range_edge(StepKind kind, Location where, std::uint64_t range, std::string_view name) {
    add({.kind = kind, .where = where, .text = start_of(name), .bytes = range, .start = now()});
}

void Timeline::add_device_print(Location where, std::uint32_t launch, std::string_view text) {
    add({.kind = StepKind::DevicePrint,
         .where = where,
         .text = start_of(text),
         .bytes = text.size(),
         .launch = launch,
         .start = now()});
}

} // namespace gridlens::runtime
