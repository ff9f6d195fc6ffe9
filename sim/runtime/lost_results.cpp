#include "sim/runtime/lost_results.h"

#include "sim/runtime/host_watch.h"
#include "sim/runtime/naming.h"
#include "sim/runtime/runtime.h"

namespace gridlens::runtime {

void LostResults::note_work(const Deed& deed, const char* call, const std::vector<Footprint>& footprints) {
    if (deed.kind == StepKind::Free) return;
    // A library's routine may hand its answer straight to the host.
    if (deed.kind == StepKind::Launch && !deed.launch) any_came_back_ = true;
    for (const bool writes : {false, true}) {
        for (const Footprint& footprint : footprints) {
            const Allocation& allocation = runtime_.allocations.by_id(footprint.allocation);
            const std::vector<Range>& ranges = writes ? footprint.written : footprint.read;
            if (ranges.empty() || allocation.freed) continue;
            History& history = histories_[allocation.id];
            if (writes) {
                note_write(deed, call, allocation, {ranges.front().begin, ranges.back().end}, history);
            } else {
                note_read(deed, allocation, history);
            }
        }
    }
}

void LostResults::note_read(const Deed& deed, const Allocation& allocation, History& history) {
    if (deed.kind == StepKind::CopyToHost) {
        if (history.overwrite && !history.came_back) {
            report(*history.overwrite, tr("So line {} copies back none of them. If it is meant to prepare {}, move it "
                                          "before the launch.",
                                          deed.where.line, name_of(allocation)));
        }
        history.came_back = true;
        any_came_back_ |= history.holds_results;
        if (latest_ && runtime_.allocations.by_id(latest_->allocation).size == allocation.size)
            sign_ = {deed.where, allocation.id};
    }
    history.unread.reset();
    history.overwrite.reset();
}

void LostResults::note_write(const Deed& deed, const char* call, const Allocation& allocation, Range bytes,
                             History& history) {
    if (deed.kind == StepKind::Launch || deed.kind == StepKind::CopyOnDevice) {
        history.holds_results = true;
        history.overwrite.reset();
        history.unread.reset();
        any_came_back_ |= runtime_.is_seen_by_host(allocation);
        if (!deed.launch || runtime_.is_seen_by_host(allocation)) return;
        history.unread = latest_ = Result{deed, allocation.id, runtime_.copies.element_size(allocation), bytes};
        sign_.reset();
        if (!any_came_back_) watch_next_element_read();
    } else if (history.unread && bytes.begin <= history.unread->bytes.begin && bytes.end >= history.unread->bytes.end) {
        history.overwrite = {*history.unread, deed, call};
        history.unread.reset();
    }
}

void LostResults::note_host_read(Location where, std::uint64_t bytes) {
    if (latest_ && !sign_ && bytes == latest_->element_size) sign_ = Sign{where};
}

void LostResults::report(const Overwrite& overwrite, const std::string& advice) {
    if (is_unsure_) return;
    const Deed& launch = overwrite.lost.by;
    runtime_.report(
        {.kind = FindingKind::ResultLost,
         .severity = Severity::Warning,
         .where = overwrite.by.where,
         .launch = launch.launch,
         .count = 1,
         .message = sentences({tr("{} overwrites the results that {} (line {}) left in {}, before anything has read "
                                  "them.",
                                  overwrite.by.name, launch.name, launch.where.line,
                                  name_of(runtime_.allocations.by_id(overwrite.lost.allocation))),
                               advice}),
         .related = {launched_here(launch.where)}});
    latest_.reset();
}

void LostResults::settle(const Allocation& allocation) {
    const auto entry = histories_.extract(allocation.id);
    if (!entry || entry.mapped().came_back) return;
    const std::optional<Overwrite>& overwrite = entry.mapped().overwrite;
    if (!overwrite || overwrite->by.kind != StepKind::CopyToDevice) return;
    const CallText call = CallText::of_call(runtime_.program, overwrite->by.where, overwrite->call);
    const bool is_plain = std::string_view(overwrite->call) == "cudaMemcpy" && !call.argument(3).empty();
    report(*overwrite, is_plain ? tr("To fetch them, the host's array comes first: write cudaMemcpy({}, {}, {}, "
                                     "cudaMemcpyDeviceToHost).",
                                     call.argument(1), call.argument(0), call.argument(2))
                                : tr("To fetch them, copy the other way, with cudaMemcpyDeviceToHost."));
}

void LostResults::finish() {
    const bool is_bare = !runtime_.program.has_main || !runtime_.request.bare.kernel.empty();
    if (!latest_ || any_came_back_ || is_unsure_ || is_bare) return;
    if (runtime_.has_device_failed() || runtime_.has_failed_call()) return;
    const Deed& launch = latest_->by;
    const Allocation& allocation = runtime_.allocations.by_id(latest_->allocation);
    const std::string fact = tr("The results that {} (line {}) left in {} are never copied back to the host.",
                                launch.name, launch.where.line, name_of(allocation));
    if (!sign_ || (sign_->copied == 0 && runtime_.timing.has_timed())) {
        runtime_.note(fact);
        return;
    }
    const std::string advice =
        sign_->copied != 0
            ? tr("Line {} copies {}, which no kernel wrote. Did you mean {}?", sign_->where.line,
                 name_of(runtime_.allocations.by_id(sign_->copied)), name_of(allocation))
            : tr("Line {} reads an array of the host's, which a kernel cannot change. If it needs the results, fetch "
                 "them first with cudaMemcpy and cudaMemcpyDeviceToHost.",
                 sign_->where.line);
    runtime_.report({.kind = FindingKind::ResultLost,
                     .severity = Severity::Warning,
                     .where = launch.where,
                     .launch = launch.launch,
                     .count = 1,
                     .message = sentences({fact, advice}),
                     .related = {{sign_->where, sign_->copied != 0 ? tr("copied here") : tr("read here")}}});
}

} // namespace gridlens::runtime
