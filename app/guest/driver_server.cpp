#include "app/guest/driver_server.h"

#include "sim/os/descriptor.h"
#include "sim/runtime/device_facts.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace gridlens::process {
namespace {

template <class Handle = void*>
Handle as_handle(std::uint64_t value) {
    return reinterpret_cast<Handle>(value);
}

/// The runtime knows a kernel by an address of the host's. A guest's kernels have none, so their numbers stand in.
const void* handle_of_kernel(std::uint64_t kernel) {
    return as_handle(kernel + 1);
}

/// One call and its reply.
class Exchange {
public:
    Exchange(const GuestCall& call, std::string& payload, runtime::Runtime& runtime, GuestCode& code)
        : call_(call), values_(call.values), payload_(payload), runtime_(runtime), code_(code) {}

    GuestReply reply;
    std::string answer;

    cudaError_t serve() {
        using enum GuestOperation;
        const auto stream = as_handle<cudaStream_t>(values_[0]);
        const auto event = as_handle<cudaEvent_t>(values_[0]);
        switch (call_.operation) {
        case LoadModule:
            code_.load(payload_);
            return cudaSuccess;
        case Note:
            return note();
        case Attribute:
            return attribute();
        case DeviceName:
            answer = runtime_.device.name();
            return cudaSuccess;
        case ErrorText:
            answer = (values_[1] != 0 ? cudaGetErrorName : cudaGetErrorString)(static_cast<cudaError_t>(values_[0]));
            return cudaSuccess;
        case MemoryInfo:
            return cudaMemGetInfo(reply.values.data(), &reply.values[1]);
        case Allocate:
            return giving<void*>([&](void** address) { return cudaMalloc(address, values_[0]); });
        case Free:
            return cudaFree(as_handle(values_[0]));
        case CopyIn:
            return copy(as_handle(values_[0]), payload_.data(), payload_.size(), cudaMemcpyHostToDevice);
        case CopyOut:
            answer.resize(values_[3]);
            return copy(answer.data(), as_handle(values_[0]), answer.size(), cudaMemcpyDeviceToHost);
        case CopyWithin:
            return copy(as_handle(values_[0]), as_handle(values_[4]), values_[3], cudaMemcpyDeviceToDevice);
        case Fill:
            return fill();
        case Mirror:
            return mirror();
        case ReadMirror:
            if (Allocation* mirror = mirror_at(values_[0], values_[1])) {
                answer.resize(mirror->size);
                runtime_.device.read(*mirror, 0, answer.data(), answer.size());
            }
            return cudaSuccess;
        case FindKernel:
            return find_kernel();
        case KernelFact:
            return kernel_fact();
        case SetKernelFact:
            return cudaFuncSetAttribute(kernel(), static_cast<cudaFuncAttribute>(values_[1]), number(2));
        case Occupancy:
            return giving<int>([&](int* blocks) {
                return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel(), number(1), values_[2]);
            });
        case BestBlock:
            return best_block();
        case Launch:
            return launch();
        case Synchronize:
            return cudaDeviceSynchronize();
        case CreateStream:
            return giving<cudaStream_t>([&](cudaStream_t* made) { return cudaStreamCreateWithFlags(made, number(0)); });
        case DestroyStream:
            return cudaStreamDestroy(stream);
        case AwaitStream:
            return cudaStreamSynchronize(stream);
        case QueryStream:
            return cudaStreamQuery(stream);
        case FollowEvent:
            return cudaStreamWaitEvent(stream, as_handle<cudaEvent_t>(values_[1]));
        case CreateEvent:
            return giving<cudaEvent_t>([&](cudaEvent_t* made) { return cudaEventCreateWithFlags(made, number(0)); });
        case DestroyEvent:
            return cudaEventDestroy(event);
        case RecordEvent:
            return cudaEventRecord(event, as_handle<cudaStream_t>(values_[1]));
        case AwaitEvent:
            return cudaEventSynchronize(event);
        case QueryEvent:
            return cudaEventQuery(event);
        case TimeOfEvents:
            return giving<float>(
                [&](float* time) { return cudaEventElapsedTime(time, event, as_handle<cudaEvent_t>(values_[1])); });
        }
        return cudaErrorInvalidValue;
    }

private:
    int number(std::size_t index) const { return static_cast<int>(values_.at(index)); }
    const void* kernel() const { return handle_of_kernel(values_[0]); }

    /// The result's bytes are the reply's first value.
    template <class Value, class Call>
    cudaError_t giving(const Call& call) {
        std::array<Value, 1> result{};
        const cudaError_t error = call(result.data());
        std::memcpy(reply.values.data(), &result, sizeof result);
        return error;
    }

    cudaError_t note() {
        runtime_.note(
            static_cast<GuestNote>(values_[0]) == GuestNote::DebugIgnored
                ? tr("{} ran without debug=True, so an exception in it ends only its thread, and is not raised.",
                     payload_)
                : tr("The program asked the CUDA driver for {}, which gridlens does not provide. The call failed.",
                     payload_));
        return cudaSuccess;
    }

    /// A language asks for more than the runtime has heard of, through no fault of the user's.
    cudaError_t attribute() {
        reply.values[0] = runtime::find_attribute(runtime_.device, static_cast<cudaDeviceAttr>(number(0))).value_or(0);
        return cudaSuccess;
    }

    cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
        if (values_[2] == 0) return cudaMemcpy(to, from, bytes, kind);
        return cudaMemcpyAsync(to, from, bytes, kind, as_handle<cudaStream_t>(values_[1]));
    }

    /// The runtime sets only bytes, so a wider value is copied in.
    cudaError_t fill() const {
        const std::uint64_t size = std::min(values_[5], sizeof values_[4]), rows = values_[6], pitch = values_[7];
        const std::uint64_t row_bytes = values_[3] * size;
        const auto stream = as_handle<cudaStream_t>(values_[1]);
        if (rows == 1 && (size == 1 || values_[4] == 0))
            return cudaMemsetAsync(as_handle(values_[0]), number(4), row_bytes, stream);
        Bytes bytes(rows * row_bytes);
        for (std::uint64_t at = 0; at < bytes.size(); at += size) std::memcpy(&bytes[at], &values_[4], size);
        if (rows == 1) return copy(as_handle(values_[0]), bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
        return cudaMemcpy2DAsync(as_handle(values_[0]), pitch, bytes.data(), row_bytes, row_bytes, rows,
                                 cudaMemcpyHostToDevice, stream);
    }

    Allocation* mirror_at(std::uint64_t address, std::uint64_t size) const {
        Allocation* found = runtime_.allocations.find(address);
        return found != nullptr && found->address == address && found->size == size ? found : nullptr;
    }

    cudaError_t mirror() {
        reply.values[0] = values_[0];
        if (values_[0] == 0) giving<void*>([&](void** address) { return cudaMallocManaged(address, payload_.size()); });
        Allocation* mirror = mirror_at(reply.values[0], payload_.size());
        if (mirror == nullptr) return cudaErrorMemoryAllocation;
        runtime_.device.write(*mirror, 0, payload_.data(), payload_.size());
        return cudaSuccess;
    }

    cudaError_t find_kernel() {
        const std::vector<KernelSignature>& kernels = runtime_.module.kernels;
        const auto found = std::ranges::find(kernels.rbegin(), kernels.rend(), payload_, &KernelSignature::symbol);
        if (found == kernels.rend()) {
            runtime_.abandon({.kind = EndKind::CouldNotStart,
                              .where = runtime::Runtime::caller(),
                              .message = tr("The program loads a kernel that came ready compiled, from a library or a "
                                            "file. gridlens runs only kernels that are compiled from the source.")});
        }
        reply.values[0] = kernels.rend() - found - 1;
        runtime_.launcher.register_kernel(handle_of_kernel(reply.values[0]), payload_);
        for (const ir::ArgumentPlace& place : code_.argument_places(reply.values[0])) {
            const std::uint64_t size = place.bytes.end - place.bytes.begin;
            answer.append(reinterpret_cast<const char*>(&size), sizeof size);
        }
        return cudaSuccess;
    }

    cudaError_t kernel_fact() {
        cudaFuncAttributes facts{};
        const cudaError_t error = cudaFuncGetAttributes(&facts, kernel());
        const auto value = [](auto fact) { return static_cast<std::uint64_t>(fact); };
        const std::array by_number{value(facts.maxThreadsPerBlock),
                                   value(facts.sharedSizeBytes),
                                   value(facts.constSizeBytes),
                                   value(facts.localSizeBytes),
                                   value(facts.numRegs),
                                   value(facts.ptxVersion),
                                   value(facts.binaryVersion),
                                   value(0),
                                   value(facts.maxDynamicSharedSizeBytes)};
        if (values_[1] < by_number.size()) reply.values[0] = by_number[values_[1]];
        return error;
    }

    cudaError_t best_block() {
        int blocks = 0, threads = 0;
        const cudaError_t error =
            __cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel(), values_[2], number(1));
        reply.values = {static_cast<std::uint64_t>(blocks), static_cast<std::uint64_t>(threads)};
        return error;
    }

    cudaError_t launch() {
        if (values_[0] >= runtime_.module.kernels.size()) return cudaErrorInvalidResourceHandle;
        const KernelSignature& signature = runtime_.module.kernels[values_[0]];
        Bytes block(signature.argument_bytes);
        std::string_view given = payload_;
        for (const auto& [parameter, bytes] : code_.argument_places(values_[0])) {
            char* place = reinterpret_cast<char*>(block.data()) + signature.parameters[parameter].begin + bytes.begin;
            given.remove_prefix(given.copy(place, bytes.end - bytes.begin));
        }
        std::vector<void*> arguments;
        arguments.reserve(signature.parameters.size());
        for (const Range& place : signature.parameters) arguments.push_back(block.data() + place.begin);
        Location& where = runtime::Runtime::caller();
        if (where.line == 0) where = runtime_.program.kernels[values_[0]].where;
        const dim3 grid(number(4), number(5), number(6)), threads(number(7), number(8), number(9));
        const auto stream = as_handle<cudaStream_t>(values_[1]);
        return values_[2] != 0
                   ? cudaLaunchCooperativeKernel(kernel(), grid, threads, arguments.data(), values_[3], stream)
                   : cudaLaunchKernel(kernel(), grid, threads, arguments.data(), values_[3], stream);
    }

    const GuestCall& call_;
    const std::array<std::uint64_t, 10>& values_;
    std::string& payload_;
    runtime::Runtime& runtime_;
    GuestCode& code_;
};

} // namespace

void serve_driver_calls(int calls, int replies, runtime::Runtime& runtime, GuestCode& code) {
    const auto read_text = [&](std::string& text, std::uint64_t size) {
        text.resize(size);
        return read_all(calls, text.data(), size);
    };
    for (GuestCall call; read_all(calls, &call, sizeof call);) {
        std::string place, payload;
        if (!read_text(place, call.place_bytes) || !read_text(payload, call.payload_bytes)) return;
        runtime::Runtime::caller() = code.locate(place, call.place_is_text != 0);
        Exchange exchange(call, payload, runtime, code);
        exchange.reply.status = exchange.serve();
        if (exchange.reply.status != cudaSuccess) exchange.answer.clear();
        exchange.reply.payload_bytes = exchange.answer.size();
        // What a kernel printed must come before whatever the guest prints next.
        std::fflush(stdout);
        if (!write_all(replies, &exchange.reply, sizeof exchange.reply) ||
            !write_all(replies, exchange.answer.data(), exchange.answer.size())) {
            return;
        }
    }
}

} // namespace gridlens::process
