// A runner and a folder for its files, with a cap on time and memory so that a failing test harms nothing.
#pragma once

#include "app/runner/runner.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

namespace gridlens::testing {

struct Rig {
    Rig();

    /// Saves `source` as the request's file, after one line of common #includes, and submits the request.
    void start(std::string_view source);
    std::shared_ptr<const Trace> finish();
    std::shared_ptr<const Trace> run(std::string_view source);
    /// Waits until the status satisfies `holds`.
    process::RunStatus await(const std::function<bool(const process::RunStatus&)>& holds) const;
    process::RunStatus await_output(std::string_view text) const;

    TempFolder folder;
    Request request;
    process::Runner runner{{}};
};

/// `line` counts from the first line of the source given to Rig::start; 0 accepts any.
void check_ending(const Trace& trace, EndKind kind, std::string_view words, std::uint32_t line = 0);

/// Waits for `holds`, and fails the test if that takes minutes.
void await(const std::function<bool()>& holds);
/// A zombie counts as gone: reaping an orphan is for init.
bool is_gone(int pid);

} // namespace gridlens::testing
