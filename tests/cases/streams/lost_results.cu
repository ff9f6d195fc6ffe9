// The copy that should fetch the results goes the wrong way.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

int main() {
    int host[64] = {1}, *data, *spare;
    cudaMalloc(&data, sizeof host);
    cudaMalloc(&spare, sizeof host);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    twice<<<2, 32>>>(data, 0, 64);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    printf("%d\n", host[0]);
}
