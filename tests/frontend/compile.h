// Runs source text through the worker, for tests that look at what the front end made of it.
#pragma once

#include "app/runner/runner.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

namespace gridlens::testing {

inline std::shared_ptr<const Trace> run_sources(Sources sources) {
    process::Runner runner({});
    runner.submit({.sources = std::move(sources), .limits = {.seconds = 60}});
    auto trace = runner.wait(120);
    REQUIRE(trace != nullptr);
    return trace;
}

inline std::shared_ptr<const Trace> run_text(const std::string& text) {
    return run_sources({.files = {{"unsaved/test.cu", text}}});
}

/// Its diagnostics and findings, a line each, to show when a check fails.
inline std::string complaints(const Trace& trace) {
    std::string text = trace.ending.message;
    for (const Diagnostic& one : trace.program.diagnostics)
        text += "\n" + std::to_string(one.where.line) + ": " + one.message;
    for (const Finding& one : trace.findings) text += "\n" + std::to_string(one.where.line) + ": " + one.message;
    return text;
}

inline void check_prints(const Trace& trace, const std::string& output) {
    INFO(complaints(trace));
    CHECK(trace.ending.kind == EndKind::Finished);
    CHECK(trace.output == output);
}

/// There must be exactly one diagnostic. `words` may be in its message or its explanation.
inline void check_says(const Trace& trace, Severity severity, std::uint32_t line, const std::string& words) {
    INFO("wanted: ", words, "\ngot: ", complaints(trace));
    REQUIRE(trace.program.diagnostics.size() == 1);
    const Diagnostic& only = trace.program.diagnostics.front();
    CHECK(only.severity == severity);
    CHECK(only.where.line == line);
    CHECK(contains(only.message + " " + only.explanation, words));
    CHECK(trace.ending.kind == (severity == Severity::Error ? EndKind::CouldNotStart : EndKind::Finished));
}

} // namespace gridlens::testing
