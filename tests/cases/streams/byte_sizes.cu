// Sizes in elements where bytes are wanted. The advice is given only where the source shows that cause.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

int main() {
    const int n = 64, threads = 32;
    const size_t bytes = n * sizeof(int);
    int *host = (int*)malloc(bytes), *data;
    memset(host, 0, 64);
    cudaMalloc(&data, bytes);
    if (cudaMemcpy(data, host, bytes, cudaMemcpyHostToDevice) != cudaSuccess) return 0;
    twice<<<1, 16>>>(data, 0, 16);
    cudaMemcpy(host, data, 16 * sizeof(int), cudaMemcpyDeviceToHost);
    twice<<<(16 + threads - 1) / threads, threads>>>(data, 0, 16);
}
