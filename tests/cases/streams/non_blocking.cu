// A non-blocking stream and the default one do not wait for each other.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

int main() {
    int host[64] = {1}, *data;
    cudaMalloc(&data, sizeof host);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    cudaStream_t track;
    cudaStreamCreateWithFlags(&track, cudaStreamNonBlocking);
    twice<<<2, 32, 0, track>>>(data, 0, 64);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
}
