#include "sim/trace/format/validate.h"

#include "sim/trace/buffer_shape.h"

#include <cmath>

namespace gridlens {
namespace {

constexpr std::uint64_t most_block_threads = 1024;
constexpr std::uint64_t most_buffer_bytes = std::uint64_t{1} << 56;
constexpr std::uint32_t most_lines = 1 << 30; ///< `#line` can name a line that the file does not have.
constexpr double most_seconds = 1e9;

void require(bool holds, const char* problem) {
    if (!holds) throw BadData(problem);
}

void check_seconds(double seconds) {
    require(std::abs(seconds) <= most_seconds, "a time is out of range");
}

void check_type(const ValueType& type) {
    require(type.size != 0, "a type has no size");
    for (const Field& field : type.fields) {
        require(std::uint64_t{field.offset} + size_of(field.scalar) <= type.size, "a field lies outside its type");
    }
}

void check_program(const Program& program) {
    for (const Diagnostic& diagnostic : program.diagnostics) validate(diagnostic.where, program);
    for (const Macro& macro : program.macros) validate(macro.where, program);
    for (const Site& site : program.sites) validate(site.where, program);
    for (const Kernel& kernel : program.kernels) {
        validate(kernel.where, program);
        require(kernel.last_line <= most_lines, "a kernel's last line is out of range");
        for (const Parameter& parameter : kernel.parameters) check_type(parameter.type);
    }
}

void check_shape(const Launch& launch) {
    if (!launch.refusal.empty()) {
        require(launch.blocks.empty() && launch.patterns.empty() && launch.stories.empty() &&
                    launch.counts == ThreadCounts{},
                "a refused launch has threads");
        return;
    }
    const auto within = [](Dim3 size, Dim3 limit) {
        return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
    };
    require(within(launch.grid, {0x7fffffff, 65535, 65535}), "a grid's size is impossible");
    require(within(launch.block, {1024, 1024, 64}) && launch.block.count() <= most_block_threads,
            "a block's size is impossible");
}

void check_counts(const ThreadCounts& counts, std::uint64_t blocks, std::uint64_t block_threads) {
    using Wide = unsigned __int128;
    const Wide sum = Wide{counts.worked} + counts.stopped + counts.idle + counts.faulted;
    require(sum == counts.recorded() && sum <= Wide{blocks} * block_threads, "more threads are counted than ran");
}

void check_buffer(const Buffer& buffer) {
    check_type(buffer.type);
    require(buffer.length <= most_buffer_bytes / buffer.type.size && buffer.row_length <= most_buffer_bytes,
            "a buffer's size is impossible");
    std::uint64_t product = 1;
    for (const std::uint64_t side : buffer.sides) {
        require(side != 0 && !__builtin_mul_overflow(product, side, &product), "a buffer's shape is impossible");
    }
    require((buffer.sides.empty() || (product >= buffer.length && product / 2 <= buffer.length)) &&
                buffer.sides.size() <= most_sides && (!buffer.has_channels || buffer.sides.size() > 2),
            "a buffer's shape does not fit its length");
    // An allocation may end part way through an element.
    const std::uint64_t bytes = (buffer.length + 1) * buffer.type.size;
    require(buffer.before.size() <= bytes && buffer.after.size() <= bytes, "a buffer has more values than elements");
    for (const std::vector<Range>* marks : {&buffer.written, &buffer.contested, &buffer.unset}) {
        std::uint64_t previous_end = 0;
        for (const Range& range : *marks) {
            require(previous_end <= range.begin && range.begin <= range.end && range.end <= buffer.length + 1,
                    "a buffer's marks are out of order or out of range");
            previous_end = range.end;
        }
    }
}

bool names_buffer(const Launch& launch, std::uint16_t buffer) {
    return buffer == no_buffer || buffer < launch.buffers.size();
}

void check_blocks(const Launch& launch) {
    const std::uint64_t threads = launch.block.count();
    for (const BlockPattern& pattern : launch.patterns) {
        check_counts(pattern.counts, 1, threads);
        require(pattern.threads.empty() || pattern.threads.size() == threads,
                "a block has the wrong number of threads");
        require(pattern.idle_share.empty() || pattern.idle_share.size() == (threads + warp_size - 1) / warp_size,
                "a block has the wrong number of warps");
        for (const std::uint8_t share : pattern.idle_share) require(share <= 100, "a share is above 100%");
        for (const ThreadCell& cell : pattern.threads) {
            require(names_buffer(launch, cell.write.buffer) && names_buffer(launch, cell.read.buffer),
                    "a thread names a missing buffer");
        }
    }
    require(launch.blocks.size() <= launch.grid.count(), "a launch has more blocks than its grid");
    for (const BlockRecord& block : launch.blocks) {
        if (block.pattern == BlockRecord::not_run) continue;
        require(block.pattern < launch.patterns.size(), "a block names a missing pattern");
        require(block.start_rank < launch.grid.count(), "a block's place in the order is out of range");
        require(block.sm >= -1 && block.sm < 1 << 16, "a block's SM is out of range");
    }
}

void check_story(const BlockStory& story, const Launch& launch, const Program& program) {
    const std::uint64_t threads = launch.block.count();
    require(story.block < launch.grid.count(), "a story is of a block outside the grid");
    require(story.lines_run.empty() || story.lines_run.size() == threads * ((launch.lines.size() + 7) / 8),
            "a story's table of lines has the wrong size");
    for (const Event& event : story.events) {
        require(event.site < program.sites.size(), "a step names a missing site");
        require(event.thread < threads, "a step names a thread outside its block");
        require(names_buffer(launch, event.buffer), "a step names a missing buffer");
        if (program.sites[event.site].kind != SiteKind::Print) continue;
        require(event.first == -1 || static_cast<std::uint64_t>(event.first) < story.printed.size(),
                "a step names a missing text");
    }
}

void check_request(const Request& request) {
    require(request.limits.seconds >= 0, "the time limit is out of range");
}

} // namespace

void validate(const Location& where, const Program& program) {
    require(where.file < program.files.size() || (where.file == 0 && where.line == 0), "a place names a missing file");
    require(where.line <= most_lines && where.column <= most_lines, "a line or column is out of range");
}

void validate(const Launch& launch, const Program& program) {
    require(launch.kernel < program.kernels.size(), "a launch names a missing kernel");
    require(launch.arguments.size() <= program.kernels[launch.kernel].parameters.size(),
            "a launch has more arguments than its kernel");
    validate(launch.where, program);
    validate(launch.engine.where, program);
    check_shape(launch);
    if (launch.cost) validate(*launch.cost, launch, program);
    check_seconds(launch.seconds);
    check_seconds(launch.kernel_seconds);
    check_counts(launch.counts, launch.grid.count(), launch.block.count());
    for (const Guard& guard : launch.guards) require(guard.site < program.sites.size(), "a guard names a missing site");
    for (const LineCount& count : launch.lines) validate(Location{count.file, count.line}, program);
    require(launch.buffers.size() < no_buffer, "a launch has too many buffers");
    for (const Buffer& buffer : launch.buffers) check_buffer(buffer);
    require(names_buffer(launch, launch.colour_buffer), "a launch is coloured by a missing buffer");
    require(launch.handled.value_or(0) <= launch.counts.worked &&
                launch.helpers <= launch.counts.worked - launch.handled.value_or(0),
            "more threads are counted than worked");
    check_blocks(launch);
    if (launch.element_log) {
        for (const BlockStory& story : launch.element_log->first) check_story(story, launch, program);
    }
    for (std::size_t i = 0; i < launch.stories.size(); ++i) {
        require(i == 0 || launch.stories[i - 1].block < launch.stories[i].block, "stories are out of order");
        check_story(launch.stories[i], launch, program);
    }
}

void validate(const Finding& finding, const Trace& trace) {
    validate(finding.where, trace.program);
    for (const Related& related : finding.related) validate(related.where, trace.program);
    if (!finding.launch) {
        require(finding.threads.empty() && finding.elements.empty(), "a finding has threads but no launch");
        return;
    }
    require(*finding.launch < trace.launches.size(), "a finding names a missing launch");
    const Launch& launch = trace.launches[*finding.launch];
    for (const ThreadId& id : finding.threads) {
        require(launch.refusal.empty() && id.block < launch.grid.count() && id.thread < launch.block.count(),
                "a finding names a thread outside its launch");
    }
    for (const ElementRange& range : finding.elements) {
        require(range.buffer < launch.buffers.size(), "a finding names a missing buffer");
        require(range.elements.begin <= range.elements.end, "a finding's elements end before they begin");
    }
}

void validate(const TimelineStep& step, const Trace& trace) {
    validate(step.where, trace.program);
    require(!step.launch || *step.launch < trace.launches.size(), "the timeline names a missing launch");
    check_seconds(step.start);
    check_seconds(step.end);
}

void validate(const RunResults& results, const Trace& trace) {
    for (const ResultArray& array : results.arrays) {
        check_type(array.type);
        validate(array.copied_at, trace.program);
        require(array.values.size() <= array.size && array.size <= most_buffer_bytes, "a result's size is impossible");
        require(!array.launch || (*array.launch < trace.launches.size() &&
                                  names_buffer(trace.launches[*array.launch], array.buffer)),
                "a result names a missing launch or buffer");
    }
}

void validate(const Program& program) {
    check_program(program);
}

void validate(const Trace& trace) {
    check_request(trace.request);
    check_program(trace.program);
    for (const Launch& launch : trace.launches) validate(launch, trace.program);
    for (const Finding& finding : trace.findings) validate(finding, trace);
    for (const TimelineStep& step : trace.timeline) validate(step, trace);
    validate(trace.ending.where, trace.program);
    if (trace.results) validate(*trace.results, trace);
    if (!trace.marking) return;
    for (const MarkedBuffer& marked : trace.marking->buffers) {
        require(marked.launch < trace.launches.size() && marked.buffer < trace.launches[marked.launch].buffers.size(),
                "the marking names a missing launch or buffer");
    }
}

} // namespace gridlens
