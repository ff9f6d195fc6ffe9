// The CUDA functions for streams and events.
#include "sim/runtime/runtime.h"

#include <algorithm>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
    return device_call(name, [&](Runtime& runtime) {
        require(flags <= cudaStreamNonBlocking,
                tr_later("The flags must be cudaStreamDefault or cudaStreamNonBlocking."));
        cudaStream_t& handle = answer(stream);
        // `streams[i]` and a helper's parameter would name several.
        std::string variable = runtime.call_text().variable(0);
        if (!runtime.call_text().argument(0).starts_with('&') || variable.find_first_of("[+") != std::string::npos)
            variable.clear();
        handle = Streams::handle_of(runtime.streams.create(flags, std::clamp(priority, -5, 0), std::move(variable)));
    });
}

const Stream& stream_of(Runtime& runtime, cudaStream_t stream) {
    return runtime.streams[runtime.number_of(stream)];
}

cudaError_t create_event(const char* name, cudaEvent_t* event, unsigned flags) {
    return device_call(name, [&](Runtime& runtime) {
        require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
        require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0,
                tr_later("cudaEventInterprocess needs cudaEventDisableTiming too."));
        cudaEvent_t& handle = answer(event);
        handle = runtime.streams.create_event(flags);
    });
}

cudaError_t record_event(const char* name, cudaEvent_t event, cudaStream_t stream) {
    return device_call(name, [&](Runtime& runtime) {
        const std::uint32_t number = runtime.number_of(stream);
        runtime.streams.record(runtime.streams.event(event), number);
    });
}

double time_of(const CudaEvent& event) {
    require((event.flags & cudaEventDisableTiming) == 0, tr_later("An event was created with cudaEventDisableTiming."),
            cudaErrorInvalidResourceHandle);
    if (event.recorded_at) return *event.recorded_at;
    throw ApiFailure{cudaErrorInvalidResourceHandle,
                     tr("An event was never recorded. Call cudaEventRecord on both first.")};
}

/// `argument` is the event's place in the call.
void require_reached(Runtime& runtime, const CudaEvent& event, std::size_t argument) {
    if (runtime.streams.order.is_finished(event.clock)) return;
    const std::string name = runtime.call_text().argument(argument);
    throw ApiFailure{cudaErrorNotReady,
                     tr("The host has not waited for the work before the event of line {}, so that has no time yet. "
                        "Call cudaEventSynchronize({}) first.",
                        event.where.line, name.empty() ? "event" : name),
                     {event.where, tr("recorded here")}};
}

void note_timing(Runtime& runtime) {
    if (runtime.request.device == DeviceKind::Cpu) {
        runtime.note(tr("Event timings are the simulator's, not a GPU's."));
    } else if (runtime.request.checks != Checks::None) {
        runtime.note(tr("Event timings include gridlens's recording in the kernel. --checks none times it untouched."));
    } else {
        runtime.note(tr("gridlens runs streams one after another, so event timings show no overlap."));
    }
}

/// The work is done by the time that the host asks, so the answer is yes, and from then on the host knows.
void ask_whether_done(Runtime& runtime, const StreamClock& clock) {
    if (!runtime.streams.order.is_finished(clock)) runtime.streams.host_waits(clock);
    runtime.poll();
}

/// `function` is given the error of any kernel before it.
cudaError_t queue_callback(const char* name, cudaStream_t stream, bool has_function, unsigned flags,
                           const std::function<void(cudaError_t)>& function) {
    return device_call(name, [&](Runtime& runtime) {
        const std::uint32_t number = runtime.number_of(stream);
        require(has_function, tr_later("The function is a null pointer."));
        require_flags(flags, 0);
        runtime.streams.submit(number, {.kind = StepKind::Callback, .run = [function](Runtime& own, Effects& effects) {
                                            effects.host_function = std::bind_front(function, own.reach_callback());
                                        }});
    });
}

} // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return create_stream(__func__, stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return device_call(__func__, [&](Runtime& runtime) { answer(flags) = stream_of(runtime, stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return device_call(__func__, [&](Runtime& runtime) { answer(priority) = stream_of(runtime, stream).priority; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) {
        const std::uint32_t number = runtime.number_of(stream);
        require(address_of(stream) > address_of(cudaStreamPerThread),
                tr_later("The default stream cannot be destroyed."), cudaErrorInvalidResourceHandle);
        runtime.streams[number].destroyed = true;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) {
        const std::uint32_t number = runtime.number_of(stream);
        runtime.streams.host_waits(runtime.streams.all_of_stream(number), StepKind::Wait, number);
        runtime.wait();
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) {
        ask_whether_done(runtime, runtime.streams.all_of_stream(runtime.number_of(stream)));
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    return device_call(__func__, [&](Runtime& runtime) {
        const CudaEvent& awaited = runtime.streams.event(event);
        runtime.streams.stream_waits(runtime.number_of(stream), awaited);
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData, unsigned flags) {
    return queue_callback(__func__, stream, callback != nullptr, flags,
                          [=](cudaError_t status) { callback(stream, status, userData); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData) {
    return queue_callback(__func__, stream, function != nullptr, 0, [=](cudaError_t status) {
        if (status == cudaSuccess) function(userData);
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return create_event(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return device_call(__func__, [&](Runtime& runtime) { runtime.streams.destroy_event(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return record_event(__func__, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
    return record_event(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return device_call(__func__, [&](Runtime& runtime) {
        const CudaEvent& awaited = runtime.streams.event(event);
        const StreamClock clock = runtime.streams.all_of_event(awaited);
        if (!awaited.recorded_at) return;
        runtime.streams.host_waits(clock);
        runtime.wait();
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return device_call(__func__, [&](Runtime& runtime) {
        const CudaEvent& asked = runtime.streams.event(event);
        const StreamClock clock = runtime.streams.all_of_event(asked);
        if (asked.recorded_at) ask_whether_done(runtime, clock);
    });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return device_call(__func__, [&](Runtime& runtime) {
        const double first = time_of(runtime.streams.event(start));
        const double seconds = time_of(runtime.streams.event(end)) - first;
        require_reached(runtime, runtime.streams.event(end), 2);
        require_reached(runtime, runtime.streams.event(start), 1);
        answer(ms) = static_cast<float>(seconds * 1000);
        note_timing(runtime);
    });
}
