#include "app/report/cost_report.h"

#include "sim/describe/cost_advice.h"
#include "sim/text/words.h"

namespace gridlens::command {
namespace {

constexpr auto one_a_line = JsonScope::Layout::Lines;

/// A line leaves out what it has none of.
void write_kinds(JsonScope& json, const SiteCosts& costs, bool with_zeros) {
    const auto write = [&](std::string_view key, const std::string& unit, const CostTotals& totals) {
        if (totals.requests == 0 && !with_zeros) return;
        JsonScope kind = json.object(key);
        kind.number("requests", totals.requests);
        kind.number(unit, totals.cost);
        kind.number("ideal_" + unit, totals.ideal);
        kind.number("lanes", totals.lanes);
    };
    write("global_reads", "sectors", costs.of(CostKind::GlobalRead));
    write("global_writes", "sectors", costs.of(CostKind::GlobalWrite));
    write("shared", "wavefronts", costs.of(CostUnit::Passes));
    write("constant_reads", "addresses", costs.of(CostUnit::Addresses));
    write("atomics", "turns", costs.of(CostUnit::Turns));
}

void write_cost_lines(JsonScope json, const Program& program, const LaunchCost& cost) {
    for (const LineCost& line : cost_by_line(program, cost)) {
        JsonScope entry = json.object();
        if (line.lanes.file != 0) entry.text("file", program.files.at(line.lanes.file).path);
        entry.number("line", line.lanes.line);
        entry.number("warp_steps", line.lanes.warp_steps);
        entry.number("active_lanes", line.lanes.lanes);
        entry.number("ideal_active_lanes", line.lanes.warp_steps * warp_size);
        write_kinds(entry, line, false);
    }
}

void write_buffer_costs(JsonScope json, const Launch& launch, const LaunchCost& cost, bool detail) {
    for (const BufferCost& buffer : cost.buffers) {
        JsonScope entry = json.object(launch.buffers.at(buffer.buffer).name);
        entry.number("reads", buffer.reads);
        entry.number("elements_read", buffer.elements_read);
        entry.number("most_reads", buffer.most_reads);
        entry.number("atomics", buffer.atomics);
        entry.number("most_atomics", buffer.most_atomics);
        if (!detail) continue;
        if (!buffer.has_every_run) entry.flag("times_read_is_cut", true);
        JsonScope runs = entry.array("times_read");
        for (const ReadRun& run : buffer.runs)
            runs.numbers({}, std::array<std::uint64_t, 3>{run.begin, run.end, run.times});
    }
}

void write_counts(JsonScope json, const Trace& trace, const Launch& launch, const LaunchCost& cost) {
    if (!cost.why_not.empty()) return json.text("not_counted", cost.why_not);
    if (cost.from_simulator) json.flag("from_simulator", true);
    write_kinds(json, all_sites(cost), true);
    write_cost_lines(json.array("lines", one_a_line), trace.program, cost);
    write_buffer_costs(json.object("buffers", one_a_line), launch, cost, trace.request.detail);
    const CostAdvice advice = advise_on_launch(trace.program, launch);
    JsonScope note = json.object("note");
    note.text("cause", advice.cause.empty() ? "none" : advice.cause);
    if (advice.site != nullptr) note.number("line", trace.program.sites.at(advice.site->worst.site).where.line);
    note.text("message", advice.text);
}

void write_occupancy(JsonScope json, const Trace& trace, const Launch& launch) {
    constexpr std::array limits{"warps", "blocks", "registers", "shared-memory"};
    constexpr std::array sources{"assumed", "ptxas", "given"};
    const GpuModel& model = gpu_model_of(trace);
    const BlockNeeds needs = block_needs(trace, launch);
    const Occupancy occupancy = occupancy_of(model, needs);
    json.text("gpu_model", model.name);
    json.number("blocks", occupancy.blocks);
    json.number("warps", occupancy.blocks * occupancy.warps_a_block);
    json.number("most_warps", model.warps_an_sm);
    json.text("limit", limits.at(static_cast<std::size_t>(occupancy.limit)));
    json.number("shared_bytes", needs.shared_bytes);
    json.number("registers", needs.registers);
    json.text("registers_from", sources.at(static_cast<std::size_t>(register_source(trace, launch))));
}

} // namespace

void write_cost(JsonScope& json, const Trace& trace, const Launch& launch) {
    if (!launch.cost) return;
    write_counts(json.object("cost", one_a_line), trace, launch, *launch.cost);
    write_occupancy(json.object("occupancy"), trace, launch);
}

std::vector<std::string> cost_lines(const Trace& trace, const Launch& launch) {
    if (!launch.cost) return {};
    std::vector<std::string> texts;
    for (const CostPart& part : cost_parts(*launch.cost))
        texts.push_back(tr("{}: {} ({}).", part.name, part.amount, part.detail));
    if (counted_cost(launch) == nullptr) {
        texts.push_back(sentences({tr("Its costs were not counted."), launch.cost->why_not}));
    } else if (const CostAdvice advice = advise_on_launch(trace.program, launch); advice.site != nullptr) {
        texts.push_back(tr("Line {}: {}", trace.program.sites.at(advice.site->worst.site).where.line, advice.text));
    } else {
        texts.push_back(advice.text);
    }
    const GpuModel& model = gpu_model_of(trace);
    const BlockNeeds needs = block_needs(trace, launch);
    texts.push_back(
        sentences({occupancy_sentence(model, occupancy_of(model, needs)),
                   tr("That is with {}.", registers_text(needs.registers, register_source(trace, launch)))}));
    return texts;
}

} // namespace gridlens::command
