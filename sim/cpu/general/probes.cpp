#include "sim/cpu/general/probes.h"

#include "sim/cpu/general/block_run.h"
#include "sim/device/rules.h"

#include <cstring>

namespace gridlens::cpu {

Probes::Probes(LaunchRun& run)
    : run_(run), evidence_(*run.setting.plan().evidence),
      local_bytes_(evidence_.kernels[run.launch.kernel].local_bytes), is_set_(local_bytes_ * run.launch.block.count()) {
}

void Probes::start_block() {
    writers_.clear();
}

void Probes::report(Thread& thread, ProbeHit hit) {
    hit.thread = thread.block->id_of(thread);
    thread.count_once(thread.in_probe_hits, run_.incidents.probe_hits, run_.incidents.probe_hits.add(hit), hit.thread);
}

void Probes::follow_local(Thread& thread, std::uint32_t number, std::uint64_t offset, std::uint64_t bytes) {
    const Probe& probe = evidence_.probes[number];
    const ProbedArray& array = evidence_.arrays[probe.array];
    std::uint8_t* is_set = is_set_.data() + thread.flat * local_bytes_ + array.place;
    if (probe.kind == ProbeKind::Declare) {
        std::memset(is_set, 0, array.size);
    } else if (!rules::is_inside(offset, bytes, array.size)) {
        return;
    } else if (probe.kind == ProbeKind::LocalWrite) {
        std::memset(is_set + offset, 1, bytes);
    } else if (is_set[offset] == 0) {
        report(thread, {.probe = number, .number = static_cast<std::int64_t>(offset)});
    }
}

/// Reading what was written under another name is a way to change its type. The mistake is to lose one's own value.
void Probes::follow_shared(Thread& thread, std::uint32_t number, std::uint64_t offset, std::uint64_t bytes) {
    if (!rules::is_inside(offset, bytes, run_.launch.shared_bytes)) return;
    writers_.resize(run_.launch.shared_bytes);
    const Probe& probe = evidence_.probes[number];
    const auto is_own = [&](std::uint32_t write) {
        return write != Writers::none && evidence_.probes[write].array == probe.array;
    };
    for (std::uint64_t at = offset; at < offset + bytes; ++at) {
        Writers& writers = writers_[at];
        if (probe.kind == ProbeKind::SharedWrite) {
            writers = {number, is_own(writers.latest) ? writers.replaced : writers.latest};
        } else if (is_own(writers.replaced) && evidence_.arrays[evidence_.probes[writers.latest].array].function ==
                                                   evidence_.arrays[probe.array].function) {
            return report(thread, {number, {}, static_cast<std::int64_t>(at), writers.latest});
        }
    }
}

void Probes::take(Thread& thread, std::uint32_t number, std::int64_t first, std::uint64_t second) {
    const Probe& probe = evidence_.probes[number];
    switch (probe.kind) {
    case ProbeKind::Column:
        if (static_cast<std::uint64_t>(first) >= evidence_.arrays[probe.array].row_length)
            report(thread, {.probe = number, .number = first});
        break;
    case ProbeKind::Call:
        if (++thread.call_depth * usual_call_bytes > run_.machine.memory.stack_limit)
            report(thread, {.probe = number, .number = thread.call_depth});
        break;
    case ProbeKind::Return:
        --thread.call_depth;
        break;
    case ProbeKind::SharedRead:
    case ProbeKind::SharedWrite:
        follow_shared(thread, number, static_cast<std::uint64_t>(first), second);
        break;
    default:
        follow_local(thread, number, static_cast<std::uint64_t>(first), second);
    }
}

} // namespace gridlens::cpu
