// The host reads managed memory as soon as the launch returns.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

__managed__ int tally[8];
__global__ void count() { tally[threadIdx.x] = 1; }

int main() {
    int *rain, copy[64];
    cudaMallocManaged(&rain, sizeof copy);
    for (int i = 0; i < 64; ++i) rain[i] = i;
    twice<<<2, 32>>>(rain, 0, 64);
    printf("%d\n", rain[3]);
    count<<<1, 8>>>();
    cudaDeviceSynchronize();
    printf("%d\n", tally[2]);
}
