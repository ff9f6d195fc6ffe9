// An event's time is asked for before the work ahead of it is done.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

int main() {
    int* data;
    cudaMalloc(&data, 256);
    cudaMemset(data, 0, 256);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    twice<<<2, 32>>>(data, 0, 64);
    cudaEventRecord(stop);
    float ms = 0;
    printf("%s\n", cudaGetErrorName(cudaEventElapsedTime(&ms, start, stop)));
}
