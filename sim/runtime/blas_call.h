// The frame of a cuBLAS routine: its handle, and its checked matrices, vectors and scalars.
#pragma once

#include "sim/headers/cublas_v2.h"
#include "sim/runtime/library_call.h"

struct cublasContext {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
};

namespace gridlens::runtime {

cublasStatus_t serve_blas(const char* name, const std::function<void(Runtime&)>& body);
/// Fails for a handle that cublasCreate did not give, or that was destroyed.
cublasContext& blas_context(cublasHandle_t handle);
/// Fails with CUBLAS_STATUS_INVALID_VALUE. `reason` is marked with tr_later.
void require_blas_value(bool condition, const char* reason);

/// Each `argument` is a place in the call, for messages.
template <class Number>
class BlasCall {
public:
    /// An alpha or a beta: the host's is read at the call, and the device's when the routine runs.
    struct Factor {
        Number value = 0;
        std::optional<DeviceOperand> place;

        Number read(Runtime& runtime, Effects& effects) const {
            return place ? place->template read<Number>(runtime, effects).front() : value;
        }
    };

    BlasCall(Runtime& runtime, cublasHandle_t handle) : runtime_(runtime), context_(blas_context(handle)) {}

    DeviceOperand vector(const Number* first, std::size_t argument, int length, int increment) const {
        const Strides shape{1, static_cast<std::uint64_t>(std::max(length, 0)),
                            static_cast<std::uint64_t>(std::abs(std::int64_t{increment}))};
        return {runtime_, first, argument, sizeof(Number), shape, tr_later("Check the length and the increment.")};
    }

    /// `rows` and `columns` are those after the operation. The leading dimension follows the pointer in the call.
    DeviceOperand matrix(const Number* first, std::size_t argument, cublasOperation_t operation, int rows, int columns,
                         int leading, bool is_used = true) const {
        require_blas_value(operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C,
                           tr_later("An operation must be CUBLAS_OP_N or CUBLAS_OP_T."));
        require_blas_value(rows >= 0 && columns >= 0, tr_later("A size is negative."));
        if (operation != CUBLAS_OP_N) std::swap(rows, columns);
        if (leading < std::max(rows, 1)) {
            throw LibraryFailure{CUBLAS_STATUS_INVALID_VALUE,
                                 tr("Argument {} is a leading dimension of {}, but a column of that matrix has a "
                                    "length of {}. cuBLAS stores a matrix column by column.",
                                    argument + 2, leading, rows)};
        }
        const Strides shape{static_cast<std::uint64_t>(rows), is_used ? static_cast<std::uint64_t>(columns) : 0,
                            static_cast<std::uint64_t>(leading)};
        return {
            runtime_, first,
            argument, sizeof(Number),
            shape,    tr_later("cuBLAS stores a matrix column by column: check the sizes and the leading dimension.")};
    }

    Factor factor(const Number* pointer, std::size_t argument) const {
        if (is_on_device()) return {0, single(pointer, argument)};
        require_on_host(pointer);
        return {*pointer};
    }
    /// Whether the matrix that it scales may be read. If not, its pointer may be anything.
    static bool may_count(const Factor& factor) { return factor.place || factor.value != 0; }

    void submit(std::function<void(Runtime&, Effects&)> run) const {
        runtime_.submit(context_.stream, {.run = std::move(run)});
    }

    /// For a routine that gives one value, for which the host waits unless it goes to the device.
    template <class Result, class Compute>
    void submit(Result* result, std::size_t argument, Compute compute) const {
        if (is_on_device()) {
            return submit([compute, place = single(result, argument)](Runtime& runtime, Effects& effects) {
                const Result value = compute(runtime, effects);
                place.write(runtime, effects, &value);
            });
        }
        require_on_host(result);
        runtime_.submit(context_.stream, {.blocks_host = true, .run = [=](Runtime& runtime, Effects& effects) {
                                              *result = compute(runtime, effects);
                                          }});
        runtime_.wait();
    }

private:
    bool is_on_device() const { return context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE; }

    template <class Value>
    DeviceOperand single(const Value* pointer, std::size_t argument) const {
        return {runtime_, pointer, argument, sizeof(Value), {1}, tr_later("An allocation's size is in bytes.")};
    }

    void require_on_host(const void* pointer) const {
        require_blas_value(pointer != nullptr, tr_later("The pointer to a scalar is null. Pass a variable's address."));
        const Allocation* allocation = runtime_.allocations.find(address_of(pointer));
        require_blas_value(allocation == nullptr || runtime_.is_seen_by_host(*allocation),
                           tr_later("A scalar is in device memory, where cuBLAS would crash on it. Pass a host "
                                    "variable's address, or call cublasSetPointerMode first."));
    }

    Runtime& runtime_;
    const cublasContext& context_;
};

} // namespace gridlens::runtime
