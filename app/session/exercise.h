// The reference of the open program. It runs beside the program, and again only when it would give something else.
#pragma once

#include "app/runner/runner.h"
#include "app/session/document.h"
#include "sim/describe/reference.h"

namespace gridlens::view {

class Exercise {
public:
    /// `opening` is the request with which the file was opened; any departure from it is a what-if.
    Exercise(const std::filesystem::path& reference, std::optional<double> tolerance, Request opening,
             std::function<void()> wake);

    /// Returns what to submit for the program, whose source is `text`.
    Request prepare(const Request& own, std::string_view text);
    /// The same for a run that is not to be marked.
    Request with_same_data(const Request& own, std::string_view text) const;
    /// A run of the reference that is due, once. The caller submits it to `runner()`, with the input so far.
    const Request* take_wanted();
    process::Runner& runner() { return runner_; }
    process::RunStatus status() const { return runner_.status(); }
    bool is_busy() const { return reference_ && reference_->wanted() != nullptr; }
    /// True once, when the reference has become ready or has failed.
    bool poll();
    /// Whether the program last ran before it was known what data to give it.
    bool needs_another_run() const { return awaits_data_; }
    bool has_changed_on_disk() const { return reference_ && FileStamp::of(path_) != stamp_; }
    /// The next `prepare` runs the reference anew.
    void forget();

    /// `trace` itself, while it cannot be marked yet.
    std::shared_ptr<const Trace> marked(std::shared_ptr<const Trace> trace) const;
    /// The reference's run without its code; null unless it is ready and sound.
    const std::shared_ptr<const Trace>& expected() const { return expected_; }
    /// Null likewise.
    const std::string* source() const;

private:
    bool is_what_if(const Request& own) const;

    std::filesystem::path path_;
    std::optional<double> tolerance_;
    Request opening_;
    process::Runner runner_;
    std::optional<Reference> reference_;
    std::shared_ptr<const Trace> expected_;
    FileStamp stamp_;
    bool is_what_if_ = false, is_submitted_ = false, awaits_data_ = false;
};

} // namespace gridlens::view
