#include "app/report/json_report.h"

#include "app/report/cost_report.h"
#include "app/report/json_writer.h"
#include "sim/describe/mark_run.h"
#include "sim/describe/summary.h"
#include "sim/trace/buffer_shape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace gridlens::command {
namespace {

constexpr auto lines = JsonScope::Layout::Lines;

using Elements = std::map<std::string_view, std::set<std::int64_t>>;

struct Touched {
    Elements reads, writes;
};

bool is_reported(const Buffer& buffer) {
    return buffer.space == Space::Global || buffer.space == Space::Constant;
}

void write_dim3(JsonScope& json, std::string_view key, Dim3 value) {
    json.numbers(key, std::array{value.x, value.y, value.z});
}

void write_real(JsonScope& json, std::string_view key, double value) {
    if (std::isfinite(value)) json.number(key, value);
}

void write_location(JsonScope& json, const Program& program, Location where) {
    if (where.line != 0 && where.file < program.files.size()) json.text("file", program.files[where.file].path);
    json.number("line", where.line);
    json.number("column", where.column);
}

/// An access wider than an element, such as a float4 in a buffer of floats, touches each one under it.
void add_elements(std::set<std::int64_t>& elements, std::int64_t offset, std::uint32_t bytes, const Buffer& buffer) {
    const std::int64_t size = std::max(buffer.type.size, 1U);
    const std::int64_t within = (offset % size + size) % size;
    const std::int64_t first = offset / size - (offset % size < 0 ? 1 : 0);
    // A detailed run holds the whole buffer, and a damaged file may claim any width.
    const std::uint64_t most = std::max<std::uint64_t>(4096, buffer.after.size() / size);
    const std::uint64_t count = std::min<std::uint64_t>((within + std::max(bytes, 1U) - 1) / size + 1, most);
    for (std::uint64_t i = 0; i < count; ++i) {
        elements.insert(static_cast<std::int64_t>(static_cast<std::uint64_t>(first) + i));
    }
}

std::map<std::uint32_t, Touched> touched_by_thread(const Program& program, const Launch& launch,
                                                   const BlockStory& story) {
    std::map<std::uint32_t, Touched> threads;
    for (const Event& event : story.events) {
        if (event.faulted != 0 || event.buffer >= launch.buffers.size()) continue;
        const Buffer& buffer = launch.buffers[event.buffer];
        const Site& site = program.sites.at(event.site);
        if (!is_reported(buffer)) continue;
        const auto add_to = [&](Elements& elements) {
            add_elements(elements[buffer.name], event.first, site.size, buffer);
        };
        if (site.kind == SiteKind::Read || site.kind == SiteKind::Atomic) add_to(threads[event.thread].reads);
        if (site.kind == SiteKind::Write || site.kind == SiteKind::Atomic) add_to(threads[event.thread].writes);
    }
    return threads;
}

void write_elements(JsonScope json, const Elements& elements) {
    for (const auto& [name, indices] : elements) json.numbers(name, indices);
}

void write_block_rows(JsonScope& rows, const Program& program, const Launch& launch, std::uint64_t block) {
    const BlockPattern* pattern = launch.pattern_of(block);
    if (pattern == nullptr) return;
    const BlockStory* story = launch.story_of(block);
    std::map<std::uint32_t, Touched> touched;
    if (story != nullptr) touched = touched_by_thread(program, launch, *story);

    for (std::uint32_t thread = 0; thread < pattern->threads.size(); ++thread) {
        JsonScope row = rows.object();
        write_dim3(row, "block", launch.grid.unflatten(block));
        write_dim3(row, "thread", launch.block.unflatten(thread));
        row.text("state", name_of(pattern->threads[thread].state));
        row.flag("guarded", pattern->threads[thread].guarded);
        if (story == nullptr || !story->complete) row.flag("complete", false);
        if (story == nullptr) continue;
        write_elements(row.object("reads"), touched[thread].reads);
        write_elements(row.object("writes"), touched[thread].writes);
    }
}

/// JSON has no number for NaN, infinity or an address.
void write_field(JsonScope& json, const Field& field, std::span<const std::uint8_t> value) {
    const std::uint64_t bits = field_bits(field, value);
    const bool is_address = field.scalar == Scalar::Pointer || field.scalar == Scalar::Opaque;
    if (is_address || !std::isfinite(to_number(field.scalar, bits))) {
        json.text(field.name, format_scalar(field.scalar, bits));
    } else {
        json.number(field.name, format_scalar(field.scalar, bits));
    }
}

void write_values(JsonScope json, const Buffer& buffer) {
    const std::size_t size = std::max(buffer.type.size, 1U);
    for (std::size_t offset = 0; offset + size <= buffer.after.size(); offset += size) {
        const auto value = std::span(buffer.after).subspan(offset, size);
        if (buffer.type.fields.size() == 1) {
            write_field(json, buffer.type.fields.front(), value);
            continue;
        }
        JsonScope element = json.object();
        for (const Field& field : buffer.type.fields) write_field(element, field, value);
    }
}

void write_buffers(JsonScope& json, const Launch& launch) {
    std::map<std::string_view, const Buffer*> buffers;
    for (const Buffer& buffer : launch.buffers) {
        if (is_reported(buffer)) buffers.emplace(buffer.name, &buffer);
    }
    {
        JsonScope lengths = json.object("buffer_lengths");
        for (const auto& [name, buffer] : buffers) lengths.number(name, buffer->length);
    }
    {
        JsonScope shapes = json.object("buffer_shapes");
        for (const auto& [name, buffer] : buffers) shapes.numbers(name, sides_of(*buffer));
    }
    JsonScope values = json.object("buffers", lines);
    for (const auto& [name, buffer] : buffers) write_values(values.array(name), *buffer);
}

void write_threads(JsonScope json, const Launch& launch) {
    json.number("total", thread_total(launch));
    json.number("worked", launch.counts.worked);
    if (launch.handled) json.number("handled", *launch.handled);
    json.number("stopped", launch.counts.stopped);
    json.number("idle", launch.counts.idle);
    json.number("faulted", launch.counts.faulted);
}

void write_guards(JsonScope json, const Program& program, const Launch& launch) {
    for (const Guard& guard : launch.guards) {
        if (!guard.is_guard) continue;
        JsonScope entry = json.object();
        entry.number("line", program.sites.at(guard.site).where.line);
        entry.text("text", program.sites.at(guard.site).text);
        if (guard.switched_off) entry.flag("switched_off", true);
    }
}

void write_order(JsonScope json, const OrderCheck& order) {
    json.text("verdict", name_of(order.verdict));
    if (order.reverse_differs) json.number("reverse_differs", *order.reverse_differs);
    if (order.gpu_differs) json.number("gpu_differs", *order.gpu_differs);
    if (order.from_simulator) json.flag("from_simulator", true);
    if (!order.explanation.empty()) json.text("explanation", order.explanation);
}

void write_engine(JsonScope json, const EngineUsed& engine) {
    json.text("name", engine.kind == Engine::Fast ? "fast" : "general");
    if (!engine.reason.empty()) json.text("reason", engine.reason);
}

void write_arguments(JsonScope json, const Kernel& kernel, const Launch& launch) {
    for (std::size_t i = 0; i < std::min(kernel.parameters.size(), launch.arguments.size()); ++i) {
        const Argument& argument = launch.arguments[i];
        JsonScope entry = json.object();
        entry.text("name", kernel.parameters[i].name);
        entry.text("value", argument.spec.empty() ? argument.text : argument.spec);
        if (argument.is_default) entry.flag("default", true);
    }
}

void write_detail(JsonScope& json, const Program& program, const Launch& launch) {
    json.numbers("block_order", launch.block_order());
    if (std::ranges::any_of(launch.blocks, [](const BlockRecord& block) { return block.sm >= 0; })) {
        JsonScope sms = json.array("block_sm");
        for (const BlockRecord& block : launch.blocks) sms.number({}, block.sm);
    }
    write_buffers(json, launch);
    JsonScope rows = json.array("rows", lines);
    for (std::uint64_t block = 0; block < launch.blocks.size(); ++block) write_block_rows(rows, program, launch, block);
}

void write_launch(JsonScope& json, const Program& program, const Launch& launch, bool detail) {
    const Kernel& kernel = program.kernels.at(launch.kernel);
    json.text("kernel", kernel.name);
    if (!kernel.library.empty()) json.text("library", kernel.library);
    json.number("line", launch.where.line);
    write_dim3(json, "grid", launch.grid);
    write_dim3(json, "block", launch.block);
    json.number("shared_bytes", launch.shared_bytes);
    write_arguments(json.array("arguments"), kernel, launch);
    if (!launch.refusal.empty()) json.text("refused", launch.refusal);
    if (launch.parent) json.number("parent", *launch.parent);
    if (!launch.finished) json.flag("finished", false);
    write_real(json, "seconds", launch.seconds);
    if (launch.kernel_seconds > 0) write_real(json, "kernel_seconds", launch.kernel_seconds);
    if (launch.engine.kind != Engine::Automatic) write_engine(json.object("engine"), launch.engine);
    if (launch.colour_buffer == no_buffer) json.number("coloured_by", "null");
    if (launch.colour_buffer != no_buffer) json.text("coloured_by", launch.buffers[launch.colour_buffer].name);
    write_threads(json.object("threads"), launch);
    write_guards(json.array("guards"), program, launch);
    write_order(json.object("order"), launch.order);
    if (detail) write_detail(json, program, launch);
}

void write_findings(JsonScope json, const Trace& trace) {
    for (const Finding& finding : trace.findings) {
        JsonScope entry = json.object();
        entry.text("kind", kind_name(finding));
        entry.text("severity", name_of(finding.severity));
        write_location(entry, trace.program, finding.where);
        entry.number("launch", finding.launch ? std::to_string(*finding.launch) : "null");
        entry.number("count", finding.count);
        entry.text("message", finding.message);
        if (finding.from_simulator) entry.flag("from_simulator", true);
        JsonScope related = entry.array("related");
        for (const auto& [where, label] : finding.related) {
            JsonScope place = related.object();
            write_location(place, trace.program, where);
            place.text("label", label);
        }
    }
}

void write_diagnostics(JsonScope json, const Program& program) {
    for (const Diagnostic& diagnostic : program.diagnostics) {
        JsonScope entry = json.object();
        entry.text("severity", name_of(diagnostic.severity));
        write_location(entry, program, diagnostic.where);
        entry.text("message", diagnostic.message);
        entry.text("explanation", diagnostic.explanation);
    }
}

void write_ending(JsonScope json, const Trace& trace) {
    constexpr std::array kinds{"running", "finished", "could-not-start", "crashed", "hit-limit", "stopped", "other"};
    json.text("kind", kinds.at(static_cast<std::size_t>(trace.ending.kind)));
    if (trace.ending.kind == EndKind::Finished) json.number("exit_status", trace.ending.exit_status);
    if (trace.ending.where.line != 0) write_location(json, trace.program, trace.ending.where);
    json.text("message", trace.ending.message);
}

void write_device(JsonScope json, const Trace& trace) {
    json.text("kind", trace.request.device == DeviceKind::Cuda ? "cuda" : "cpu");
    json.text("name", trace.device_name);
}

void write_marking(JsonScope json, const Marking& marking) {
    json.text("reference", marking.reference);
    json.text("grade", name_of(marking.grade));
    json.text("summary", marking.summary);
    json.number("compared", marking.compared);
    json.number("differing", marking.differing);
    JsonScope remarks = json.array("remarks");
    for (const std::string& remark : marking.remarks) remarks.text({}, remark);
}

void write_report(JsonScope json, const Trace& trace, bool detail) {
    json.number("schema", 1);
    write_device(json.object("device"), trace);
    {
        JsonScope launches = json.array("launches", lines);
        for (const Launch& launch : trace.launches) {
            JsonScope entry = launches.object({}, lines);
            write_launch(entry, trace.program, launch, detail);
            write_cost(entry, trace, launch);
        }
    }
    write_findings(json.array("findings", lines), trace);
    write_diagnostics(json.array("diagnostics", lines), trace.program);
    write_ending(json.object("ending"), trace);
    if (trace.marking) write_marking(json.object("against", lines), *trace.marking);
    JsonScope notes = json.array("notes", lines);
    for (const std::string& note : trace.notes) notes.text({}, note);
}

} // namespace

void write_json_report(std::ostream& out, const Trace& trace, bool detail) {
    write_report(JsonScope(out), trace, detail);
    out << '\n';
}

} // namespace gridlens::command
