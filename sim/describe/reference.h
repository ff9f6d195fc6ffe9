// A reference program: which runs of it are needed, whether it is sound, and the marking of a run against it.
#pragma once

#include "sim/trace/trace.h"

#include <memory>

namespace gridlens {

/// The caller runs `wanted()` and hands the trace to `take`, until nothing is wanted.
class Reference {
public:
    /// The file at `path` stands in for the first source of `own`, and gets its arguments and macros.
    Reference(const std::string& path, const Request& own, std::optional<double> tolerance);

    /// Null once the reference is ready, or has failed.
    const Request* wanted() const { return is_done_ ? nullptr : &request_; }
    void take(std::shared_ptr<const Trace> trace);
    /// Whether it would be run the same way for this request.
    bool serves(const Request& own) const;

    /// What is wrong with it, in words that blame it and not the program; or empty.
    const std::string& problem() const { return problem_; }
    /// Null unless it is ready and sound.
    const Trace* run() const { return is_done_ && problem_.empty() ? first_.get() : nullptr; }

    /// Whether it is a bare kernel. It must be ready and sound.
    bool is_bare() const;

    /// The request for the program itself: a bare kernel gets the reference's data. `own_text` is its source.
    Request request_for(Request own, std::string_view own_text) const;
    /// Sets `marking`, adds findings, and drops the results. Nothing must be wanted.
    void mark(Trace& trace) const;

private:
    std::string find_problem() const;

    std::string path_;
    std::optional<double> tolerance_;
    Request asked_, request_;
    std::shared_ptr<const Trace> first_, again_;
    std::string problem_;
    bool is_done_ = false;
};

Marking unmarked_what_if(const std::string& reference);

/// The launches and values of a reference's run, with nothing that shows its code.
Trace without_code(const Trace& reference);

} // namespace gridlens
