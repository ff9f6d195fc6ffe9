// A host function may read what its stream has written, and may not call CUDA.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

static void show(void* data) { printf("%d\n", static_cast<int*>(data)[5]); }

int main() {
    int* data;
    cudaMallocManaged(&data, 256);
    for (int i = 0; i < 64; ++i) data[i] = i;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    twice<<<2, 32, 0, stream>>>(data, 0, 64);
    cudaLaunchHostFunc(stream, show, data);
    cudaStreamSynchronize(stream);
}
