// The CUDA functions for streams and events. Work runs in program order, which every stream and event allows.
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
        runtime.streams.push_back({flags, std::clamp(priority, -5, 0)});
        handle = reinterpret_cast<cudaStream_t>(address_of(cudaStreamPerThread) + runtime.streams.size());
    });
}

Stream stream_of(const Runtime& runtime, cudaStream_t stream) {
    const std::uint32_t number = runtime.number_of(stream);
    return number == 0 ? Stream{} : runtime.streams[number - 1];
}

cudaError_t create_event(const char* name, cudaEvent_t* event, unsigned flags) {
    return device_call(name, [&](Runtime& runtime) {
        require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
        require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0,
                tr_later("cudaEventInterprocess needs cudaEventDisableTiming too."));
        answer(event) = reinterpret_cast<cudaEvent_t>(++runtime.events_made);
        runtime.events[runtime.events_made].flags = flags;
    });
}

CudaEvent& event_of(Runtime& runtime, cudaEvent_t event) {
    const auto found = runtime.events.find(address_of(event));
    require(found != runtime.events.end(),
            tr_later("The event was never created, or has been destroyed. Call cudaEventCreate first."),
            cudaErrorInvalidResourceHandle);
    return found->second;
}

cudaError_t record_event(const char* name, cudaEvent_t event, cudaStream_t stream) {
    return device_call(name, [&](Runtime& runtime) {
        runtime.number_of(stream);
        event_of(runtime, event).recorded_at = runtime.timeline.now() - runtime.launcher.overhead_seconds();
    });
}

double time_of(Runtime& runtime, cudaEvent_t handle) {
    const CudaEvent& event = event_of(runtime, handle);
    require((event.flags & cudaEventDisableTiming) == 0, tr_later("An event was created with cudaEventDisableTiming."),
            cudaErrorInvalidResourceHandle);
    require(event.recorded_at.has_value(), tr_later("An event was never recorded. Call cudaEventRecord on both first."),
            cudaErrorInvalidResourceHandle);
    return *event.recorded_at;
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

void wait_for(Runtime& runtime, std::uint32_t stream) {
    runtime.add_step(StepKind::Wait, 0, stream, true);
    runtime.wait();
}

/// Calls `call` with the error of any kernel before it. The runtime is not locked meanwhile.
template <class Call>
cudaError_t queue_callback(const char* name, cudaStream_t stream, bool has_function, unsigned flags, const Call& call) {
    cudaError_t status = cudaSuccess;
    const cudaError_t error = device_call(name, [&](Runtime& runtime) {
        runtime.number_of(stream);
        require(has_function, tr_later("The function is a null pointer."));
        require_flags(flags, 0);
        status = runtime.reach_callback();
    });
    if (error == cudaSuccess) call(status);
    return error;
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
        require(number != 0, tr_later("The default stream cannot be destroyed."), cudaErrorInvalidResourceHandle);
        runtime.streams[number - 1].destroyed = true;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) { wait_for(runtime, runtime.number_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) {
        runtime.number_of(stream);
        runtime.poll();
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    return device_call(__func__, [&](Runtime& runtime) {
        event_of(runtime, event);
        runtime.add_step(StepKind::Wait, 0, runtime.number_of(stream), false);
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData, unsigned flags) {
    return queue_callback(__func__, stream, callback != nullptr, flags,
                          [&](cudaError_t status) { callback(stream, status, userData); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData) {
    return queue_callback(__func__, stream, function != nullptr, 0, [&](cudaError_t status) {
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
    return device_call(__func__, [&](Runtime& runtime) {
        event_of(runtime, event);
        runtime.events.erase(address_of(event));
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return record_event(__func__, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
    return record_event(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return device_call(__func__, [&](Runtime& runtime) {
        if (event_of(runtime, event).recorded_at) wait_for(runtime, 0);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return device_call(__func__, [&](Runtime& runtime) {
        if (event_of(runtime, event).recorded_at) runtime.poll();
    });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return device_call(__func__, [&](Runtime& runtime) {
        const double first = time_of(runtime, start);
        const double seconds = time_of(runtime, end) - first;
        answer(ms) = static_cast<float>(seconds * 1000);
        note_timing(runtime);
    });
}
