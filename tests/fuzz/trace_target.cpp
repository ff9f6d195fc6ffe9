#include "app/render/formats.h"
#include "app/report/json_report.h"
#include "app/report/text_report.h"
#include "sim/describe/story.h"
#include "sim/trace/format/trace_file.h"
#include "sim/trace/format/validate.h"
#include "tests/fuzz/targets.h"

#include <sstream>

namespace gridlens::testing {
namespace {

Trace read_input(std::string_view input) {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    if (input.starts_with('\x89')) return unpack_trace(bytes, "input");
    // Else a file's contents. Version 1's begin with their count of nine fields.
    Trace trace = decode_contents(input.starts_with('\x09') ? 1 : format_version, bytes);
    validate(trace);
    return trace;
}

/// The input's size picks the view, so that one input costs one picture.
void draw(const std::shared_ptr<const Trace>& trace, std::size_t choice) {
    static view::Fonts fonts;
    view::Scene scene;
    scene.show(trace, view::launch_to_show(*trace));
    scene.state.colour = static_cast<ColourMode>(choice % colour_rules().size());
    if (choice % 2 == 0) scene.compare_with(trace, "one", "other");
    if (choice % 3 == 0) scene.seek(1);
    scene.play_by_warp(choice % 5 == 0);
    scene.state.pinned = trace->findings.empty() ? view::Selection::of_line({0, 5}) : view::Selection::of_finding(0);
    scene.state.pointed = view::Selection::of_thread({});
    view::encode_svg(view::paint_picture(fonts, view::theme_of(false), scene, 600), fonts, 1);
}

} // namespace

bool fuzz_trace(std::string_view input) {
    std::shared_ptr<const Trace> trace;
    try {
        trace = std::make_shared<Trace>(read_input(input));
    } catch (const TraceFileError&) {
        return false;
    } catch (const BadData&) {
        return false;
    }
    command::text_report(*trace, {});
    std::ostringstream json;
    command::write_json_report(json, *trace, true);
    for (const Launch& launch : trace->launches) {
        if (!launch.refusal.empty()) continue;
        thread_story(trace->program, launch, {});
        if (!launch.buffers.empty()) accesses_to(trace->program, launch, 0, 0, 0);
    }
    if (!trace->launches.empty()) draw(trace, input.size());
    return true;
}

} // namespace gridlens::testing
