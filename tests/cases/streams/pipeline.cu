// Each stream copies, doubles and fetches its own quarter, while the host works on what is ready.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

int main() {
    const int n = 256, part = n / 4;
    int *host, *data;
    cudaMallocHost(&host, n * sizeof(int));
    cudaMalloc(&data, n * sizeof(int));
    cudaStream_t streams[4];
    for (int s = 0; s < 4; ++s) cudaStreamCreate(&streams[s]);
    for (int s = 0; s < 4; ++s) {
        const int first = s * part;
        for (int i = 0; i < part; ++i) host[first + i] = first + i;
        cudaMemcpyAsync(data + first, host + first, part * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
        twice<<<2, 32, 0, streams[s]>>>(data, first, part);
        cudaMemcpyAsync(host + first, data + first, part * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
    }
    int sum = 0;
    for (int s = 0; s < 4; ++s) {
        cudaStreamSynchronize(streams[s]);
        for (int i = 0; i < part; ++i) sum += host[s * part + i];
    }
    printf("%d\n", sum);
    cudaFree(data);
    cudaFreeHost(host);
}
