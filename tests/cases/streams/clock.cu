// The host's clock is read as soon as the launch returns.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

static double seconds() { return double(clock()) / CLOCKS_PER_SEC; }

int main() {
    int host[64] = {}, *data;
    cudaMalloc(&data, sizeof host);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    const double before = seconds();
    twice<<<2, 32>>>(data, 0, 64);
    const double after = seconds();
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g\n", after - before);
}
