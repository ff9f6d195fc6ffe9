#include "sim/cpu/general/hooks.h"

#include "sim/cpu/engine/count_calls.h"
#include "sim/cpu/engine/failed_assert.h"
#include "sim/cpu/general/block_run.h"
#include "sim/cpu/general/device_printf.h"
#include "sim/device/rules.h"
#include "sim/record/wording.h"

#include <algorithm>
#include <cstring>

namespace gridlens::cpu {
namespace {

void tell(Thread& thread, Event event) {
    if (thread.story != nullptr) thread.block->tell(thread, event);
}

/// The line that the thread has run most often.
Location busiest_line(const Thread& thread) {
    const KernelPlan& kernel = thread.run->setting.kernel();
    if (kernel.steps.empty()) return {};
    const auto step = std::max_element(thread.steps, thread.steps + kernel.steps.size()) - thread.steps;
    const LineCount& line = kernel.lines[kernel.steps[step].lines.front()];
    return {line.file, line.line, 1};
}

/// `pattern` takes the kernel's name and the thread's.
[[noreturn]] void end_program(Thread& thread, EndKind kind, Location where, const char* pattern) {
    LaunchRun& run = *thread.run;
    run.ending = {kind, 0, where,
                  tr(pattern, run.setting.program.kernels[run.launch.kernel].name,
                     record::lower_thread_name(run.launch, thread.block->id_of(thread)))};
    thread.block->abandon(thread);
}

std::uint32_t on_guard(ThreadContext* context, std::uint32_t site, std::uint32_t flags, std::uint32_t outcome,
                       std::int64_t left, std::int64_t right) {
    namespace bits = hooks::test;
    Thread& thread = thread_of(context);
    LaunchRun& run = *thread.run;
    const std::uint32_t slot = flags & bits::slot_mask;
    const std::uint64_t bit = std::uint64_t{1} << slot;
    if ((run.picture.guards_switched_off() & bit) != 0) return rules::passing_outcome(flags);

    const bool on_right = (flags & bits::index_on_right) != 0;
    run.guard_spans[slot].add(on_right ? right : left, on_right ? left : right);
    const std::uint64_t failed = rules::fails_guard<std::uint64_t>(flags, 1, outcome);
    const bool turned_away = rules::turned_away(flags, failed, thread.guards_passed >> slot & 1) != 0;
    if (turned_away) thread.record->turned_away |= bit;
    if (failed == 0) thread.guards_passed |= bit;
    tell(thread, {.first = left,
                  .second = static_cast<std::uint64_t>(right),
                  .site = site,
                  .outcome = outcome != 0,
                  .turned_away = turned_away && (run.picture.guards() & bit) != 0});
    return outcome;
}

void on_compare(ThreadContext* context, std::uint32_t site, std::uint32_t outcome, std::int64_t left,
                std::uint64_t right) {
    tell(thread_of(context), {.first = left, .second = right, .site = site, .outcome = outcome != 0});
}

void on_assign(ThreadContext* context, std::uint32_t site, std::uint64_t value) {
    tell(thread_of(context), {.second = value, .site = site});
}

void on_arrive(ThreadContext* context, std::uint32_t site, std::uint32_t predicate) {
    Thread& thread = thread_of(context);
    tell(thread, {.site = site});
    thread.call.site = site;
    thread.call.value = predicate;
}

std::uint32_t on_vote(ThreadContext* context, std::uint32_t operation) {
    const Thread& thread = thread_of(context);
    const auto votes = static_cast<std::uint32_t>(thread.call.result),
               voters = static_cast<std::uint32_t>(thread.call.result >> 32);
    return rules::barrier_result(static_cast<BarrierOperation>(operation), votes, voters);
}

std::uint32_t on_barrier(ThreadContext* context, std::uint32_t site, std::uint32_t operation, std::uint32_t predicate) {
    on_arrive(context, site, predicate);
    thread_of(context).block->wait_at_barrier(thread_of(context));
    return on_vote(context, operation);
}

std::uint64_t on_warp(ThreadContext* context, std::uint32_t site, std::uint32_t operation, std::uint32_t mask,
                      std::uint64_t value, std::uint32_t lane, std::uint32_t clamp) {
    Thread& thread = thread_of(context);
    if (static_cast<WarpOperation>(operation) != WarpOperation::ActiveMask) tell(thread, {.site = site});
    thread.call = {site, static_cast<std::uint8_t>(operation), mask, lane, clamp, value};
    thread.block->wait_for_warp(thread);
    return thread.call.result;
}

void on_fence(ThreadContext* context, std::uint32_t site, std::uint32_t block_only) {
    Thread& thread = thread_of(context);
    tell(thread, {.site = site});
    thread.block->clocks().fence(thread.flat, block_only != 0);
}

std::uint64_t stack_bytes_from(const Thread& thread, std::uint64_t address) {
    return thread.fiber.holds(address)
               ? reinterpret_cast<std::uint64_t>(thread.fiber.bottom) + thread.fiber.size - address
               : 0;
}

std::string read_string(Thread& thread, std::uint32_t site, std::uint64_t address, std::size_t most) {
    if (address == 0) return "(null)";
    const std::uint32_t origin = resolve_address(thread, address);
    const Target& target = thread.run->target(origin);
    std::uint64_t room = std::max(stack_bytes_from(thread, address), thread.run->machine.code.static_bytes_at(address));
    if (target.space != Space::Local) {
        const auto shared = reinterpret_cast<std::uint64_t>(thread.block->shared) + target.shared_offset;
        room = target.size - std::min(target.size, address - (target.space == Space::Shared ? shared : target.begin));
    }
    const char* start = reinterpret_cast<const char*>(address + target.to_storage);
    std::string text = room == 0 ? "" : std::string(start, strnlen(start, std::min(room, most)));
    if (target.space != Space::Local) {
        // The zero at its end is read too, and a string that has none runs out of its array.
        const std::uint64_t wanted = std::min(text.size() + 1, most), inside = std::min(wanted, room);
        check_printed_bytes(thread, site, origin, address, inside);
        check_printed_bytes(thread, site, origin, address + inside, wanted - inside);
    }
    return text;
}

int on_printf(ThreadContext* context, std::uint32_t site, std::uint64_t format, const std::uint8_t* arguments) {
    constexpr std::size_t most_output = 64 << 20;
    Thread& thread = thread_of(context);
    LaunchRun& run = *thread.run;
    thread.record->worked = true;
    if (format == 0) return -1;
    const std::size_t start = run.printed.size();
    const int count = format_device_printf(
        read_string(thread, site, format, std::string::npos), arguments,
        stack_bytes_from(thread, reinterpret_cast<std::uint64_t>(arguments)),
        [&](std::uint64_t address, std::size_t most) { return read_string(thread, site, address, most); }, run.printed);
    if (run.printed.size() > start) thread.block->print_order().note(thread.flat, site, start, run.printed.size());
    if (BlockStory* story = thread.story) {
        tell(thread, {.first = static_cast<std::int64_t>(story->printed.size()), .site = site});
        if (thread.story != nullptr) story->printed.push_back(run.printed.substr(start));
    }
    if (run.printed.size() > most_output) {
        run.printed.clear();
        // TRANSLATORS: A kernel's name; "block 0, thread 3".
        const char* pattern = tr_later("In {}, {} took one launch's printf output past 64 MB. Look for a loop that "
                                       "never ends, or print from fewer threads.");
        end_program(thread, EndKind::HitLimit, run.setting.program.sites[site].where, pattern);
    }
    return count;
}

void on_fail(ThreadContext* context, std::uint32_t site, const char* condition, const char* file, std::uint32_t line,
             const char* function) {
    Thread& thread = thread_of(context);
    LaunchRun& run = *thread.run;
    const ThreadId id = thread.block->id_of(thread);
    tell(thread, {.site = site});
    tell_failure(run, {condition, file, line, function}, id);
    if (run.options.checks != Checks::None) {
        const Incident incident{.kind = IncidentKind::Assert,
                                .site = site,
                                .thread = id,
                                .condition = condition != nullptr ? condition : ""};
        thread.count_once(thread.in_incidents, run.incidents, run.incidents.add(incident), id);
    }
    thread.block->exit(thread);
}

std::uint64_t on_allocate(ThreadContext* context, std::uint32_t site, std::uint64_t bytes) {
    LaunchRun& run = *thread_of(context).run;
    return run.allocate_on_heap(bytes, run.setting.program.sites[site].where);
}

void on_release(ThreadContext* context, std::uint32_t site, std::uint64_t address) {
    Thread& thread = thread_of(context);
    const Location where = thread.run->setting.program.sites[site].where;
    if (!thread.run->free_on_heap(address, where)) {
        // TRANSLATORS: A kernel's name; "block 0, thread 3".
        const char* pattern = tr_later("In {}, {} frees a pointer that malloc in a kernel did not return, or frees it "
                                       "twice. Memory from cudaMalloc is freed on the host, with cudaFree.");
        end_program(thread, EndKind::Crashed, where, pattern);
    }
}

/// Nanoseconds stand in for cycles.
std::uint64_t on_clock(ThreadContext* /*context*/) {
    return static_cast<std::uint64_t>(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

void on_probe(ThreadContext* context, std::uint32_t probe, std::int64_t first, std::uint64_t second) {
    Thread& thread = thread_of(context);
    thread.block->probes().take(thread, probe, first, second);
}

void on_poll(ThreadContext* context, std::uint64_t place_in_code) {
    constexpr std::int32_t passes = 1 << 14;
    Thread& thread = thread_of(context);
    thread.fuel = thread.keeps_step ? 0 : passes;
    if (thread.keeps_step) {
        thread.block->keep_step(thread, place_in_code);
        if (++thread.loop_passes % passes != 0) return;
    }
    if (!thread.run->may_continue(busiest_line(thread))) thread.block->abandon(thread);
}

void on_enter(ThreadContext* context) {
    Thread& thread = thread_of(context);
    const auto room =
        static_cast<std::uint64_t>(static_cast<std::uint8_t*>(__builtin_frame_address(0)) - thread.fiber.bottom);
    if (room < FiberPool::reserve_bytes + thread.run->setting.kernel().frame_bytes) {
        // TRANSLATORS: A kernel's name; "block 0, thread 3".
        const char* pattern = tr_later("In {}, {} overflowed its stack: the recursion goes too deep, or never ends. "
                                       "Check its stopping condition.");
        end_program(thread, EndKind::Crashed, busiest_line(thread), pattern);
    }
    if (--thread.fuel < 0) on_poll(context, 0);
}

void on_callee(ThreadContext* context, std::uint64_t address) {
    Thread& thread = thread_of(context);
    if (thread.run->machine.code.is_function(address)) return;
    const char* pattern =
        // TRANSLATORS: A kernel's name; "block 0, thread 3".
        tr_later("In {}, {} calls through a pointer that holds no device function. A function's address, or an object "
                 "with virtual functions, works in a kernel only if device code made it.");
    end_program(thread, EndKind::Crashed, thread.run->launch.where, pattern);
}

} // namespace

void* find_hook(std::string_view name) {
    static const std::map<std::string_view, void*> table{
        {hooks::guard, hook_address(on_guard)},         {hooks::compare, hook_address(on_compare)},
        {hooks::assign, hook_address(on_assign)},       {hooks::probe, hook_address(on_probe)},
        {cpu_hooks::barrier, hook_address(on_barrier)}, {cpu_hooks::warp, hook_address(on_warp)},
        {cpu_hooks::fence, hook_address(on_fence)},     {cpu_hooks::printf, hook_address(on_printf)},
        {cpu_hooks::fail, hook_address(on_fail)},       {cpu_hooks::allocate, hook_address(on_allocate)},
        {cpu_hooks::release, hook_address(on_release)}, {cpu_hooks::clock, hook_address(on_clock)},
        {cpu_hooks::poll, hook_address(on_poll)},       {cpu_hooks::enter, hook_address(on_enter)},
        {cpu_hooks::callee, hook_address(on_callee)},   {cpu_hooks::arrive, hook_address(on_arrive)},
        {cpu_hooks::vote, hook_address(on_vote)}};
    if (void* counter = find_count_hook(name)) return counter;
    const auto found = table.find(name);
    return found != table.end() ? found->second : find_access_hook(name);
}

} // namespace gridlens::cpu
