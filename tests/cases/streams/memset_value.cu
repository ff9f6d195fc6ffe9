// cudaMemset sets bytes, not ints.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

int main() {
    int host[64], *data;
    cudaMalloc(&data, sizeof host);
    cudaMemset(data, 1, sizeof host);
    twice<<<2, 32>>>(data, 0, 64);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
}
