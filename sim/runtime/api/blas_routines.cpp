// The cuBLAS routines. Each copies its operands from the device, has the BLAS library compute, and copies back.
#include "sim/runtime/blas_call.h"

#include <cblas.h>

#include <array>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

template <class Number, class Single, class Double>
constexpr auto for_precision(Single single, Double twice) {
    if constexpr (std::is_same_v<Number, float>) {
        return single;
    } else {
        return twice;
    }
}

CBLAS_TRANSPOSE transposition(cublasOperation_t operation) {
    return operation == CUBLAS_OP_N ? CblasNoTrans : CblasTrans;
}

/// What a factor of 0 scales is not read, so it may be unset.
template <class Number>
std::vector<Number> read_unless_zero(Number factor, const DeviceOperand& operand, Runtime& runtime, Effects& effects) {
    return factor != 0 ? operand.read<Number>(runtime, effects) : std::vector<Number>(operand.reach());
}

template <class Number>
cublasStatus_t blas_scal(const char* name, cublasHandle_t handle, int n, const Number* alpha, Number* x, int incx) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        if (incx <= 0) return;
        call.submit(
            [=, factor = call.factor(alpha, 2), in_out = call.vector(x, 3, n, incx)](Runtime& later, Effects& effects) {
                std::vector<Number> values = in_out.template read<Number>(later, effects);
                for_precision<Number>(cblas_sscal, cblas_dscal)(n, factor.read(later, effects), values.data(), incx);
                in_out.write(later, effects, values.data());
            });
    });
}

template <class Number>
cublasStatus_t blas_axpy(const char* name, cublasHandle_t handle, int n, const Number* alpha, const Number* x, int incx,
                         Number* y, int incy) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        const auto factor = call.factor(alpha, 2);
        const DeviceOperand in = call.vector(x, 3, n, incx), in_out = call.vector(y, 5, n, incy);
        call.submit([=](Runtime& later, Effects& effects) {
            std::vector<Number> sums = in_out.read<Number>(later, effects);
            for_precision<Number>(cblas_saxpy, cblas_daxpy)(
                n, factor.read(later, effects), in.read<Number>(later, effects).data(), incx, sums.data(), incy);
            in_out.write(later, effects, sums.data());
        });
    });
}

template <class Number>
cublasStatus_t blas_copy(const char* name, cublasHandle_t handle, int n, const Number* x, int incx, Number* y,
                         int incy) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        const DeviceOperand in = call.vector(x, 2, n, incx), out = call.vector(y, 4, n, incy);
        call.submit([=](Runtime& later, Effects& effects) {
            std::vector<Number> values(out.reach());
            for_precision<Number>(cblas_scopy, cblas_dcopy)(n, in.read<Number>(later, effects).data(), incx,
                                                            values.data(), incy);
            out.write(later, effects, values.data());
        });
    });
}

/// Sums are made in doubles. Added one by one in floats, a long one would be far less exact than a GPU's tree of sums.
template <class Number>
std::vector<double> read_as_doubles(const DeviceOperand& operand, Runtime& runtime, Effects& effects) {
    const std::vector<Number> values = operand.read<Number>(runtime, effects);
    return {values.begin(), values.end()};
}

template <class Number>
cublasStatus_t blas_dot(const char* name, cublasHandle_t handle, int n, const Number* x, int incx, const Number* y,
                        int incy, Number* result) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        const DeviceOperand left = call.vector(x, 2, n, incx), right = call.vector(y, 4, n, incy);
        call.submit(result, 6, [=](Runtime& later, Effects& effects) {
            return static_cast<Number>(cblas_ddot(n, read_as_doubles<Number>(left, later, effects).data(), incx,
                                                  read_as_doubles<Number>(right, later, effects).data(), incy));
        });
    });
}

template <class Number, class Result, class Routine>
cublasStatus_t blas_reduce(const char* name, cublasHandle_t handle, int n, const Number* x, int incx, Result* result,
                           Routine routine) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        const DeviceOperand in = call.vector(x, 2, incx > 0 ? n : 0, incx);
        call.submit(result, 4, [=](Runtime& later, Effects& effects) {
            if (in.reach() == 0) return Result{0};
            return static_cast<Result>(routine(n, read_as_doubles<Number>(in, later, effects).data(), incx));
        });
    });
}

/// cuBLAS counts from 1.
std::size_t place_of_largest(int n, const double* x, int incx) {
    return cblas_idamax(n, x, incx) + 1;
}

template <class Number>
cublasStatus_t blas_gemv(const char* name, cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                         const Number* alpha, const Number* A, int lda, const Number* x, int incx, const Number* beta,
                         Number* y, int incy) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        require_blas_value(incx != 0 && incy != 0, tr_later("An increment is 0. For a plain array it is 1."));
        const int rows = trans == CUBLAS_OP_N ? m : n, columns = trans == CUBLAS_OP_N ? n : m;
        const DeviceOperand matrix = call.matrix(A, 5, trans, rows, columns, lda);
        if (m == 0 || n == 0) return;
        const DeviceOperand in = call.vector(x, 7, columns, incx), out = call.vector(y, 10, rows, incy);
        const auto of_product = call.factor(alpha, 4), of_old = call.factor(beta, 9);
        call.submit([=](Runtime& later, Effects& effects) {
            const Number keep = of_old.read(later, effects);
            std::vector<Number> values = read_unless_zero(keep, out, later, effects);
            for_precision<Number>(cblas_sgemv, cblas_dgemv)(
                CblasColMajor, transposition(trans), m, n, of_product.read(later, effects),
                matrix.read<Number>(later, effects).data(), lda, in.read<Number>(later, effects).data(), incx, keep,
                values.data(), incy);
            out.write(later, effects, values.data());
        });
    });
}

/// The distances between the matrices of a batch.
struct GemmBatch {
    long long a = 0, b = 0, c = 0;
    int count = 1;
    std::size_t extra_arguments = 0; ///< After each leading dimension.
};

template <class Number>
cublasStatus_t blas_gemm(const char* name, cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                         int m, int n, int k, const Number* alpha, const Number* A, int lda, const Number* B, int ldb,
                         const Number* beta, Number* C, int ldc, GemmBatch batch = {}) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        require_blas_value(batch.count >= 0, tr_later("A size is negative."));
        const std::size_t extra = batch.extra_arguments;
        const auto of_product = call.factor(alpha, 6), of_old = call.factor(beta, 11 + 2 * extra);
        const bool multiplies = call.may_count(of_product) && m != 0 && n != 0;
        std::vector<std::array<DeviceOperand, 3>> products;
        products.reserve(static_cast<std::size_t>(batch.count));
        for (int index = 0; index < batch.count; ++index) {
            products.push_back({call.matrix(A + index * batch.a, 7, transa, m, k, lda, multiplies),
                                call.matrix(B + index * batch.b, 9 + extra, transb, k, n, ldb, multiplies),
                                call.matrix(C + index * batch.c, 12 + 2 * extra, CUBLAS_OP_N, m, n, ldc)});
        }
        call.submit([=](Runtime& later, Effects& effects) {
            const Number scale = of_product.read(later, effects), keep = of_old.read(later, effects);
            for (const auto& [left, right, out] : products) {
                std::vector<Number> values = read_unless_zero(keep, out, later, effects);
                for_precision<Number>(cblas_sgemm, cblas_dgemm)(
                    CblasColMajor, transposition(transa), transposition(transb), m, n, k, scale,
                    read_unless_zero(scale, left, later, effects).data(), lda,
                    read_unless_zero(scale, right, later, effects).data(), ldb, keep, values.data(), ldc);
                out.write(later, effects, values.data());
            }
        });
    });
}

/// BLAS has no such routine, so each term is added a column at a time.
template <class Number>
cublasStatus_t blas_geam(const char* name, cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                         int m, int n, const Number* alpha, const Number* A, int lda, const Number* beta,
                         const Number* B, int ldb, Number* C, int ldc) {
    return serve_blas(name, [&](Runtime& runtime) {
        const BlasCall<Number> call(runtime, handle);
        require_blas_value(
            (A != C || (transa == CUBLAS_OP_N && lda == ldc)) && (B != C || (transb == CUBLAS_OP_N && ldb == ldc)),
            tr_later("A matrix cannot be transposed or reshaped in place. Give the result its own memory."));
        const auto of_first = call.factor(alpha, 5), of_second = call.factor(beta, 8);
        const DeviceOperand first = call.matrix(A, 6, transa, m, n, lda, call.may_count(of_first)),
                            second = call.matrix(B, 9, transb, m, n, ldb, call.may_count(of_second)),
                            out = call.matrix(C, 11, CUBLAS_OP_N, m, n, ldc);
        if (m == 0 || n == 0) return;
        call.submit([=](Runtime& later, Effects& effects) {
            std::vector<Number> sums(out.reach());
            const auto add = [&](Number factor, const DeviceOperand& term, bool is_transposed, int leading) {
                if (factor == 0) return;
                const std::vector<Number> values = term.read<Number>(later, effects);
                for (std::ptrdiff_t column = 0; column < n; ++column) {
                    for_precision<Number>(cblas_saxpy, cblas_daxpy)(
                        m, factor, values.data() + column * (is_transposed ? 1 : leading), is_transposed ? leading : 1,
                        sums.data() + column * ldc, 1);
                }
            };
            add(of_first.read(later, effects), first, transa != CUBLAS_OP_N, lda);
            add(of_second.read(later, effects), second, transb != CUBLAS_OP_N, ldb);
            out.write(later, effects, sums.data());
        });
    });
}

} // namespace

cublasStatus_t cublasSscal(cublasHandle_t handle, int n, const float* alpha, float* x, int incx) {
    return blas_scal(__func__, handle, n, alpha, x, incx);
}

cublasStatus_t cublasSaxpy(cublasHandle_t handle, int n, const float* alpha, const float* x, int incx, float* y,
                           int incy) {
    return blas_axpy(__func__, handle, n, alpha, x, incx, y, incy);
}

cublasStatus_t cublasScopy(cublasHandle_t handle, int n, const float* x, int incx, float* y, int incy) {
    return blas_copy(__func__, handle, n, x, incx, y, incy);
}

cublasStatus_t cublasSdot(cublasHandle_t handle, int n, const float* x, int incx, const float* y, int incy,
                          float* result) {
    return blas_dot(__func__, handle, n, x, incx, y, incy, result);
}

cublasStatus_t cublasSnrm2(cublasHandle_t handle, int n, const float* x, int incx, float* result) {
    return blas_reduce(__func__, handle, n, x, incx, result, cblas_dnrm2);
}

cublasStatus_t cublasSasum(cublasHandle_t handle, int n, const float* x, int incx, float* result) {
    return blas_reduce(__func__, handle, n, x, incx, result, cblas_dasum);
}

cublasStatus_t cublasIsamax(cublasHandle_t handle, int n, const float* x, int incx, int* result) {
    return blas_reduce(__func__, handle, n, x, incx, result, place_of_largest);
}

cublasStatus_t cublasSgemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const float* alpha,
                           const float* A, int lda, const float* x, int incx, const float* beta, float* y, int incy) {
    return blas_gemv(__func__, handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                           int k, const float* alpha, const float* A, int lda, const float* B, int ldb,
                           const float* beta, float* C, int ldc) {
    return blas_gemm(__func__, handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc);
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                         int m, int n, int k, const float* alpha, const float* A, int lda,
                                         long long strideA, const float* B, int ldb, long long strideB,
                                         const float* beta, float* C, int ldc, long long strideC, int batchCount) {
    return blas_gemm(__func__, handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc,
                     {strideA, strideB, strideC, batchCount, 1});
}

cublasStatus_t cublasSgeam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                           const float* alpha, const float* A, int lda, const float* beta, const float* B, int ldb,
                           float* C, int ldc) {
    return blas_geam(__func__, handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc);
}

cublasStatus_t cublasDscal(cublasHandle_t handle, int n, const double* alpha, double* x, int incx) {
    return blas_scal(__func__, handle, n, alpha, x, incx);
}

cublasStatus_t cublasDaxpy(cublasHandle_t handle, int n, const double* alpha, const double* x, int incx, double* y,
                           int incy) {
    return blas_axpy(__func__, handle, n, alpha, x, incx, y, incy);
}

cublasStatus_t cublasDcopy(cublasHandle_t handle, int n, const double* x, int incx, double* y, int incy) {
    return blas_copy(__func__, handle, n, x, incx, y, incy);
}

cublasStatus_t cublasDdot(cublasHandle_t handle, int n, const double* x, int incx, const double* y, int incy,
                          double* result) {
    return blas_dot(__func__, handle, n, x, incx, y, incy, result);
}

cublasStatus_t cublasDnrm2(cublasHandle_t handle, int n, const double* x, int incx, double* result) {
    return blas_reduce(__func__, handle, n, x, incx, result, cblas_dnrm2);
}

cublasStatus_t cublasDasum(cublasHandle_t handle, int n, const double* x, int incx, double* result) {
    return blas_reduce(__func__, handle, n, x, incx, result, cblas_dasum);
}

cublasStatus_t cublasIdamax(cublasHandle_t handle, int n, const double* x, int incx, int* result) {
    return blas_reduce(__func__, handle, n, x, incx, result, place_of_largest);
}

cublasStatus_t cublasDgemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const double* alpha,
                           const double* A, int lda, const double* x, int incx, const double* beta, double* y,
                           int incy) {
    return blas_gemv(__func__, handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                           int k, const double* alpha, const double* A, int lda, const double* B, int ldb,
                           const double* beta, double* C, int ldc) {
    return blas_gemm(__func__, handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc);
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                         int m, int n, int k, const double* alpha, const double* A, int lda,
                                         long long strideA, const double* B, int ldb, long long strideB,
                                         const double* beta, double* C, int ldc, long long strideC, int batchCount) {
    return blas_gemm(__func__, handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc,
                     {strideA, strideB, strideC, batchCount, 1});
}

cublasStatus_t cublasDgeam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                           const double* alpha, const double* A, int lda, const double* beta, const double* B, int ldb,
                           double* C, int ldc) {
    return blas_geam(__func__, handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc);
}
