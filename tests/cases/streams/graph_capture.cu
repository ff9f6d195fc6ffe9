// A capture forks into two streams and joins again.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

int main() {
    int host[64], *data;
    for (int i = 0; i < 64; ++i) host[i] = i;
    cudaMalloc(&data, sizeof host);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    cudaStream_t one, other;
    cudaStreamCreate(&one);
    cudaStreamCreate(&other);
    cudaEvent_t fork, join;
    cudaEventCreate(&fork);
    cudaEventCreate(&join);

    cudaGraph_t graph;
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, one);
    cudaStreamWaitEvent(other, fork);
    twice<<<1, 32, 0, one>>>(data, 0, 32);
    twice<<<1, 32, 0, other>>>(data, 32, 32);
    cudaEventRecord(join, other);
    cudaStreamWaitEvent(one, join);
    twice<<<2, 32, 0, one>>>(data, 0, 64);
    if (cudaStreamEndCapture(one, &graph) != cudaSuccess) return 0;

    cudaGraphExec_t ready;
    cudaGraphInstantiate(&ready, graph, 0);
    for (int round = 0; round < 2; ++round) cudaGraphLaunch(ready, one);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d\n", host[1], host[63]);
}
