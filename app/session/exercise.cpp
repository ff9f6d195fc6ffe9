#include "app/session/exercise.h"

#include "app/options/marking_options.h"

#include <utility>

namespace gridlens::view {

Exercise::Exercise(const std::filesystem::path& reference, std::optional<double> tolerance, Request opening,
                   std::function<void()> wake)
    : path_(full_path(reference)), tolerance_(tolerance), opening_(std::move(opening)),
      runner_({.on_change = std::move(wake)}) {}

/// Another order is none: a right answer must hold in every order.
bool Exercise::is_what_if(const Request& own) const {
    const std::vector<NamedValue>& macros = own.sources.macro_changes;
    return command::alters_a_launch(own) || (own.checks != opening_.checks && own.checks != Checks::All) ||
           own.checks == Checks::None || (!macros.empty() && macros != opening_.sources.macro_changes) ||
           (own.bare != opening_.bare && own.bare != BareLaunch{.kernel = opening_.bare.kernel});
}

Request Exercise::prepare(const Request& own, std::string_view text) {
    is_what_if_ = is_what_if(own);
    awaits_data_ = false;
    if (has_changed_on_disk() || (!is_what_if_ && reference_ && !reference_->serves(own))) forget();
    if (!reference_ && !is_what_if_) {
        stamp_ = FileStamp::of(path_);
        reference_.emplace(path_, own, tolerance_);
    }
    Request request = with_same_data(own, text);
    request.keeps_results = !is_what_if_;
    return request;
}

Request Exercise::with_same_data(const Request& own, std::string_view text) const {
    return reference_ ? reference_->request_for(own, text) : own;
}

const Request* Exercise::take_wanted() {
    return is_busy() && !std::exchange(is_submitted_, true) ? reference_->wanted() : nullptr;
}

bool Exercise::poll() {
    std::shared_ptr<const Trace> trace = is_submitted_ ? runner_.wait(0) : nullptr;
    if (!trace || !reference_) return false;
    is_submitted_ = false;
    reference_->take(std::move(trace));
    if (const Trace* run = reference_->run()) {
        expected_ = std::make_shared<const Trace>(without_code(*run));
        awaits_data_ = reference_->is_bare();
    }
    return !is_busy();
}

void Exercise::forget() {
    if (is_submitted_) runner_.stop();
    is_submitted_ = false;
    reference_.reset();
    expected_.reset();
}

std::shared_ptr<const Trace> Exercise::marked(std::shared_ptr<const Trace> trace) const {
    const bool can_mark = reference_ && !is_busy() && !awaits_data_;
    if (trace->marking || trace->ending.kind == EndKind::Running || !(is_what_if_ || can_mark)) return trace;
    auto copy = std::make_shared<Trace>(*trace);
    if (is_what_if_) {
        copy->marking = unmarked_what_if(path_);
    } else {
        reference_->mark(*copy);
    }
    return copy;
}

const std::string* Exercise::source() const {
    const Trace* run = reference_ ? reference_->run() : nullptr;
    return run == nullptr || run->program.files.empty() ? nullptr : &run->program.files.front().text;
}

} // namespace gridlens::view
