// Each cuBLAS routine, with transposes, padding and increments. The numbers are small, so every result is exact.
#include <cublas_v2.h>

void show(const char* what, const double* device, int count) {
    double host[24];
    cublasGetVector(count, sizeof(double), device, 1, host, 1);
    printf("%s:", what);
    for (int i = 0; i < count; ++i) printf(" %g", host[i]);
    printf("\n");
}

int main() {
    double host[24], *a, *c, two = 2, one = 1, zero = 0, result;
    for (int i = 0; i < 24; ++i) host[i] = i - 4;
    cudaMalloc(&a, sizeof host);
    cudaMalloc(&c, sizeof host);
    cublasSetMatrix(4, 6, sizeof(double), host, 4, a, 4);
    cudaMemset(c, 0, sizeof host);
    cublasHandle_t blas;
    cublasCreate(&blas);

    cublasDgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 3, 3, &two, a, 4, a + 8, 4, &zero, c, 3);
    show("gemm", c, 9);
    cublasDgemmStridedBatched(blas, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 2, &one, a, 2, 4, a, 2, 0, &one, c, 2, 4, 2);
    show("batch", c, 9);
    cublasDgemv(blas, CUBLAS_OP_T, 3, 2, &one, a, 4, a + 5, 2, &zero, c, 1);
    show("gemv", c, 3);
    cublasDgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 3, &one, a, 4, &zero, nullptr, 2, c, 2);
    show("geam", c, 6);
    cublasDaxpy(blas, 3, &two, a, -1, c, 2);
    cublasDscal(blas, 2, &two, c + 1, 2);
    cublasDcopy(blas, 1, a + 20, 1, c + 5, 1);
    show("axpy, scal, copy", c, 6);

    int largest;
    cublasDnrm2(blas, 2, a, 1, &result);
    cublasIdamax(blas, 12, a, 1, &largest);
    printf("nrm2 %g, amax %d, ", result, largest);
    cublasDasum(blas, 3, a, 3, &result);
    printf("asum %g\n", result);

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cublasSetStream(blas, stream);
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
    cublasDdot(blas, 4, a, 1, a, 1, c);
    cublasDscal(blas, 1, c, c + 5, 1);
    cudaStreamSynchronize(stream);
    show("scalars on the device", c, 6);
    cublasDestroy(blas);
    cudaStreamDestroy(stream);
    cudaFree(a);
    cudaFree(c);
}
