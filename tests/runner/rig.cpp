#include "tests/runner/rig.h"

#include <fstream>
#include <thread>

namespace gridlens::testing {
namespace {

constexpr int patience_seconds = 120;

} // namespace

Rig::Rig() {
    folder.write("common.h", "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n");
    request.sources.files = {{folder / "test.cu"}};
    request.limits = {.seconds = 60, .memory_bytes = 512 << 20};
}

void Rig::start(std::string_view source) {
    folder.write("test.cu", "#include \"common.h\"\n" + std::string(source));
    runner.submit(request);
}

std::shared_ptr<const Trace> Rig::finish() {
    auto trace = runner.wait(patience_seconds);
    REQUIRE(trace != nullptr);
    return trace;
}

std::shared_ptr<const Trace> Rig::run(std::string_view source) {
    start(source);
    return finish();
}

process::RunStatus Rig::await(const std::function<bool(const process::RunStatus&)>& holds) const {
    process::RunStatus status;
    testing::await([&] {
        status = runner.status();
        return holds(status) || status.phase == process::Phase::Idle;
    });
    REQUIRE(holds(status));
    return status;
}

process::RunStatus Rig::await_output(std::string_view text) const {
    return await([&](const process::RunStatus& status) { return contains(status.output, text); });
}

void check_ending(const Trace& trace, EndKind kind, std::string_view words, std::uint32_t line) {
    INFO("message: ", trace.ending.message, "; wanted: ", std::string(words));
    INFO("diagnostic: ", trace.program.diagnostics.empty() ? "" : trace.program.diagnostics.front().message);
    CHECK(trace.ending.kind == kind);
    CHECK(contains(trace.ending.message, words));
    if (line != 0) CHECK(trace.ending.where.line == line + 1);
}

void await(const std::function<bool()>& holds) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(patience_seconds);
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) FAIL("what the test waits for did not happen");
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

bool is_gone(int pid) {
    std::string facts;
    std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), facts);
    return facts.empty() || contains(facts, ") Z ");
}

} // namespace gridlens::testing
