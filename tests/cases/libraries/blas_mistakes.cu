// cuBLAS given an allocation that is too small, host memory, a short leading dimension and a result that is unset.
#include <cublas_v2.h>

int main() {
    float host[16] = {}, *a, *small, *unset, one = 1;
    cudaMalloc(&a, sizeof host);
    cudaMalloc(&small, 16);
    cudaMalloc(&unset, sizeof host);
    cudaMemset(a, 0, sizeof host);
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, a, 4, a, 4, &one, small, 4);
    cublasSaxpy(blas, 16, &one, host, 1, a, 1);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 2, 2, &one, a, 2, a, 2, &one, unset, 4);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, a, 4, a, 4, &one, unset, 4);
    cudaMemcpy(host, unset, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(a), cudaFree(small), cudaFree(unset);
}
