#include "app/runner/trace_builder.h"
#include "sim/trace/format/validate.h"

#include <doctest/doctest.h>

using namespace gridlens;

namespace {

template <class T>
void add(process::TraceBuilder& builder, process::MessageKind kind, const T& value) {
    Bytes bytes;
    encode(value, bytes);
    builder.add({kind, bytes});
}

} // namespace

TEST_CASE("a trace is valid whatever the child sent") {
    process::TraceBuilder builder({});
    builder.set_program({.files = {{"a.cu", "text"}}, .kernels = {{.name = "k"}}});
    CHECK_THROWS_WITH(add(builder, process::MessageKind::Launch, Launch{.kernel = 1}),
                      "a launch names a missing kernel");
    CHECK_THROWS_AS(add(builder, process::MessageKind::Exited, Ending{}), BadData);
    add(builder, process::MessageKind::Launch, Launch{});

    SUBCASE("a finding whose launch never came is kept") {
        add(builder, process::MessageKind::Finding, Finding{.launch = 1, .threads = {{5, 5}}});
        add(builder, process::MessageKind::Step, TimelineStep{.launch = 1});
        const Trace trace = builder.finish({EndKind::Stopped, 0, {9, 9, 9}}, "");
        CHECK_NOTHROW(validate(trace));
        CHECK(trace.findings.size() == 1);
        CHECK(trace.ending.kind == EndKind::Stopped);
    }
    SUBCASE("one that points outside its launch is not, and the ending says so") {
        add(builder, process::MessageKind::Finding, Finding{.launch = 0, .threads = {{5, 5}}});
        const Trace trace = builder.finish({EndKind::Finished}, "");
        CHECK(trace.findings.empty());
        CHECK(trace.ending.kind == EndKind::Crashed);
    }
}
