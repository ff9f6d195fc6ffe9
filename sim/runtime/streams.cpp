#include "sim/runtime/streams.h"

#include "sim/runtime/runtime.h"

#include <algorithm>
#include <utility>

namespace gridlens::runtime {
namespace {

thread_local bool runs_host_function = false;

/// The function may wait for another thread that is calling the runtime.
class HostFunctionScope {
public:
    explicit HostFunctionScope(std::recursive_mutex& mutex) : mutex_(mutex) {
        runs_host_function = true;
        mutex_.unlock();
    }
    HostFunctionScope(const HostFunctionScope&) = delete;
    HostFunctionScope& operator=(const HostFunctionScope&) = delete;
    ~HostFunctionScope() {
        mutex_.lock();
        runs_host_function = false;
    }

private:
    std::recursive_mutex& mutex_;
};

std::vector<std::uint32_t> numbers_in(const StreamClock& clock) {
    std::vector<std::uint32_t> numbers;
    numbers.reserve(clock.latest().size());
    for (const Work work : clock.latest()) numbers.push_back(work.number);
    return numbers;
}

[[noreturn]] void spoil(Capture& capture, cudaError_t code, std::string reason) {
    capture.is_spoiled = true;
    throw ApiFailure{code, std::move(reason), {capture.where, tr("the capture began here")}};
}

[[noreturn]] void spoil_by_waiting(Capture& capture) {
    spoil(capture, cudaErrorStreamCaptureUnsupported,
          tr("It is not allowed during a capture, which only notes work and runs none. Move it before "
             "cudaStreamBeginCapture or after cudaStreamEndCapture."));
}

} // namespace

bool is_in_host_function() {
    return runs_host_function;
}

Streams::Streams(Runtime& runtime) : runtime_(runtime) {
    // As with nvcc, a #define in the file comes too late.
    has_default_per_thread_ = std::ranges::any_of(runtime.request.sources.defines, [](const std::string& define) {
        return define.substr(0, define.find('=')) == "CUDA_API_PER_THREAD_DEFAULT_STREAM";
    });
}

std::uint32_t Streams::create(unsigned flags, int priority, std::string variable) {
    streams_.push_back({flags, priority, std::move(variable), ++streams_shown_});
    return order.add_stream((flags & cudaStreamNonBlocking) == 0);
}

std::uint32_t Streams::create_hidden() {
    streams_.emplace_back();
    return order.add_stream(false);
}

cudaStream_t Streams::handle_of(std::uint32_t stream) {
    return reinterpret_cast<cudaStream_t>(address_of(cudaStreamPerThread) + stream);
}

std::uint32_t Streams::number_of(cudaStream_t handle) {
    if (handle == cudaStreamPerThread || (handle == nullptr && has_default_per_thread_)) {
        const auto [own, is_new] = per_thread_.try_emplace(std::this_thread::get_id());
        if (is_new) own->second = create(cudaStreamDefault, 0, "cudaStreamPerThread");
        return own->second;
    }
    if (handle == nullptr || handle == cudaStreamLegacy) return default_stream;
    const std::uint64_t number = address_of(handle) - address_of(cudaStreamPerThread);
    require(number < streams_.size(), tr_later("The stream was never created. Call cudaStreamCreate first."),
            cudaErrorInvalidResourceHandle);
    require(!streams_[number].destroyed, tr_later("The stream has been destroyed already."),
            cudaErrorInvalidResourceHandle);
    return static_cast<std::uint32_t>(number);
}

std::string Streams::name_of(std::uint32_t stream) const {
    const Stream& named = streams_[stream];
    if (named.shown == 0) return tr("the default stream");
    if (named.variable.empty()) return tr("stream {}", named.shown);
    return tr("the stream {}", named.variable);
}

std::string Streams::wait_call(std::uint32_t stream) const {
    const Stream& named = streams_[stream];
    if (named.variable.empty() || named.destroyed) return "cudaDeviceSynchronize()";
    return fmt::format("cudaStreamSynchronize({})", named.variable);
}

void Streams::submit(std::uint32_t stream, StreamCommand command) {
    command.where = Runtime::caller();
    command.call = runtime_.call_name();
    if (command.name.empty()) command.name = command.call;
    CapturePoint& point = streams_[stream].captured;
    if (!point.is_active()) {
        require_apart_from_captures(stream);
        issue(stream, command, false);
        return;
    }
    if (point.capture->is_spoiled) throw ApiFailure{cudaErrorStreamCaptureInvalidated};
    point.nodes = {point.capture->graph->add(std::move(command), std::move(point.nodes))};
}

void Streams::issue(std::uint32_t stream, const StreamCommand& command, bool is_in_graph) {
    runtime_.timeline.flush();
    const double start = runtime_.timeline.now();
    Effects effects;
    command.run(runtime_, effects);

    StreamClock before = order.reach(stream);
    const Work work = order.issue(stream, before);
    const bool blocks_host = command.blocks_host && !is_in_graph;
    runtime_.timeline.add({.kind = command.kind,
                           .where = command.where,
                           .text = command.name,
                           .bytes = command.bytes,
                           .stream = streams_[stream].shown,
                           .launch = effects.launch,
                           .blocks_host = blocks_host,
                           .start = start,
                           .work = work.number,
                           .after = numbers_in(before),
                           .is_in_graph = is_in_graph});
    if (effects.ending) runtime_.abandon(std::move(*effects.ending));
    if (command.kind == StepKind::Launch && !effects.launch) runtime_.result_log.note_routine(effects.footprints);
    if (runtime_.checks_host_code()) {
        const Deed deed{work, command.kind, command.name, command.where, effects.launch, is_in_graph};
        runtime_.timing.note_work(deed);
        runtime_.results.note_work(deed, command.call, effects.footprints);
        runtime_.unfinished.add(deed, before, std::move(effects.footprints));
    }

    before.add(work);
    if (blocks_host) order.host_waits(before);
    if (effects.host_function) order.host_may_know(before);
    // No signal to the host can hold back the rest of a graph.
    if (blocks_host || (effects.host_function && !is_in_graph)) runtime_.unfinished.forget_finished();
    if (effects.host_function) {
        const HostFunctionScope scope(runtime_.mutex);
        effects.host_function();
    }
}

cudaEvent_t Streams::create_event(unsigned flags) {
    events_[++events_made_].flags = flags;
    return reinterpret_cast<cudaEvent_t>(events_made_);
}

CudaEvent& Streams::event(cudaEvent_t handle) {
    const auto found = events_.find(address_of(handle));
    require(found != events_.end(),
            tr_later("The event was never created, or has been destroyed. Call cudaEventCreate first."),
            cudaErrorInvalidResourceHandle);
    return found->second;
}

void Streams::destroy_event(cudaEvent_t handle) {
    event(handle);
    events_.erase(address_of(handle));
}

void Streams::record(CudaEvent& event, std::uint32_t stream) {
    event.where = Runtime::caller();
    event.captured = streams_[stream].captured.is_active() ? streams_[stream].captured : CapturePoint{};
    if (event.captured.is_active()) return;
    require_apart_from_captures(stream);
    // In the default stream even this makes the blocking streams wait for one another.
    order.stream_waits(stream, {});
    event.clock = order.reach(stream);
    event.recorded_at = runtime_.timeline.now() - runtime_.launcher.overhead_seconds();
    runtime_.timing.note_event();
}

void Streams::stream_waits(std::uint32_t stream, const CudaEvent& event) {
    CapturePoint& point = streams_[stream].captured;
    if (!event.captured.is_active()) {
        if (point.is_active()) return;
        require_apart_from_captures(stream);
        order.stream_waits(stream, event.clock);
        runtime_.add_step(StepKind::Wait, 0, streams_[stream].shown, false);
        return;
    }
    if (stream == default_stream) {
        spoil(*event.captured.capture, cudaErrorStreamCaptureImplicit,
              tr("The default stream cannot join a capture. Use a stream from cudaStreamCreate."));
    }
    if (!point.is_active()) point = {event.captured.capture, {}};
    if (point.capture != event.captured.capture) {
        spoil(*point.capture, cudaErrorStreamCaptureMerge, tr("The event belongs to another capture."));
    }
    for (const std::size_t node : event.captured.nodes) {
        if (std::ranges::count(point.nodes, node) == 0) point.nodes.push_back(node);
    }
}

void Streams::host_waits(const StreamClock& clock, StepKind kind, std::uint32_t stream, std::uint64_t bytes) {
    runtime_.add_step(kind, bytes, streams_[stream].shown, true, numbers_in(clock));
    order.host_waits(clock);
    runtime_.unfinished.forget_finished();
}

StreamClock Streams::all_of_stream(std::uint32_t stream) {
    if (streams_[stream].captured.is_active()) spoil_by_waiting(*streams_[stream].captured.capture);
    require_apart_from_captures(stream);
    return order.reach(stream);
}

StreamClock Streams::all_of_event(const CudaEvent& event) {
    if (event.captured.is_active()) spoil_by_waiting(*event.captured.capture);
    return event.clock;
}

StreamClock Streams::all_of_device() {
    require_no_strict_capture();
    return order.everything();
}

void Streams::require_no_strict_capture() {
    for (const auto& capture : captures_) {
        if (!capture->is_relaxed && capture->thread == std::this_thread::get_id()) spoil_by_waiting(*capture);
    }
}

void Streams::require_apart_from_captures(std::uint32_t stream) {
    if (stream != default_stream) return;
    for (const auto& capture : captures_) {
        if (!order.is_blocking(capture->origin)) continue;
        spoil(*capture, cudaErrorStreamCaptureImplicit,
              tr("It uses the default stream, which would have to wait for {} while that is being captured. Give it "
                 "that stream, or move it out of the capture.",
                 name_of(capture->origin)));
    }
}

void Streams::begin_capture(std::uint32_t stream, bool is_relaxed) {
    require(stream != default_stream,
            tr_later("The default stream cannot be captured. Use a stream from cudaStreamCreate."),
            cudaErrorStreamCaptureUnsupported);
    require(!streams_[stream].captured.is_active(), tr_later("The stream is being captured already."),
            cudaErrorIllegalState);
    captures_.push_back(std::make_shared<Capture>(
        Capture{std::make_shared<Graph>(), stream, ++captures_begun_, Runtime::caller(), is_relaxed}));
    streams_[stream].captured = {captures_.back(), {}};
}

std::shared_ptr<Graph> Streams::end_capture(std::uint32_t stream) {
    require(streams_[stream].captured.is_active(),
            tr_later("The stream is not being captured. Call cudaStreamBeginCapture first."), cudaErrorIllegalState);
    require(streams_[stream].captured.capture->origin == stream, tr_later("End a capture in the stream that began it."),
            cudaErrorStreamCaptureUnmatched);
    const CapturePoint end = std::exchange(streams_[stream].captured, {});
    end.capture->is_over = true;
    std::erase(captures_, end.capture);
    if (end.capture->is_spoiled) throw ApiFailure{cudaErrorStreamCaptureInvalidated};
    if (const GraphNode* loose = end.capture->graph->first_not_before(end.nodes)) {
        throw ApiFailure{cudaErrorStreamCaptureUnjoined,
                         tr("The stream does not wait for {} (line {}), which was captured in another. Record an event "
                            "after that, and call cudaStreamWaitEvent in this stream.",
                            loose->command.name, loose->command.where.line),
                         {loose->command.where, tr("not waited for")}};
    }
    return std::move(end.capture->graph);
}

void Streams::reset() {
    for (Stream& stream : streams_) stream.destroyed = true;
    streams_[default_stream].destroyed = false;
    for (const auto& capture : std::exchange(captures_, {})) capture->is_over = true;
    per_thread_.clear();
    events_.clear();
}

} // namespace gridlens::runtime
