// An event orders two streams, and atomics need no order.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

__global__ void sum(const int* data, int* total) { atomicAdd(total, data[threadIdx.x]); }

int main() {
    int *data, *total;
    cudaMallocManaged(&data, 64 * sizeof(int));
    cudaMallocManaged(&total, sizeof(int));
    for (int i = 0; i < 64; ++i) data[i] = 1;
    *total = 0;
    cudaStream_t one, other;
    cudaStreamCreate(&one);
    cudaStreamCreate(&other);
    cudaEvent_t doubled;
    cudaEventCreate(&doubled);
    twice<<<2, 32, 0, one>>>(data, 0, 64);
    cudaEventRecord(doubled, one);
    sum<<<1, 64, 0, one>>>(data, total);
    cudaStreamWaitEvent(other, doubled);
    sum<<<1, 64, 0, other>>>(data, total);
    cudaEventSynchronize(doubled);
    const int each = data[9];
    cudaDeviceSynchronize();
    printf("%d %d\n", each, *total);
}
