// A graph is built node by node, changed, and nested in another.
#include <cstdio>

__global__ void twice(int* data, int first, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[first + i] *= 2;
}

static void show(void* host) { printf("%d %d\n", static_cast<int*>(host)[0], static_cast<int*>(host)[63]); }

int main() {
    int* host;
    cudaMallocHost(&host, 256);
    cudaGraph_t graph, inner;
    cudaGraphCreate(&graph, 0);
    cudaGraphCreate(&inner, 0);
    cudaGraphNode_t allocate, set, launch, nested, nested_launch, fetch, print, release;

    cudaMemAllocNodeParams memory = {};
    memory.poolProps.allocType = cudaMemAllocationTypePinned;
    memory.poolProps.location.type = cudaMemLocationTypeDevice;
    memory.bytesize = 256;
    cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &memory);
    const cudaMemsetParams sevens = {memory.dptr, 0, 7, sizeof(int), 64, 1};
    cudaGraphAddMemsetNode(&set, graph, &allocate, 1, &sevens);
    int first = 0, n = 64;
    void* arguments[] = {&memory.dptr, &first, &n};
    const cudaKernelNodeParams kernel = {(void*)twice, dim3(2), dim3(32), 0, arguments, nullptr};
    cudaGraphAddKernelNode(&launch, graph, &set, 1, &kernel);
    cudaGraphAddKernelNode(&nested_launch, inner, nullptr, 0, &kernel);
    cudaGraphAddChildGraphNode(&nested, graph, &launch, 1, inner);
    cudaGraphAddMemcpyNode1D(&fetch, graph, &nested, 1, host, memory.dptr, 256, cudaMemcpyDeviceToHost);
    const cudaHostNodeParams printing = {show, host};
    cudaGraphAddHostNode(&print, graph, &fetch, 1, &printing);
    cudaGraphAddMemFreeNode(&release, graph, &fetch, 1, memory.dptr);

    cudaGraphExec_t ready;
    cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
    cudaGraphLaunch(ready, 0);
    cudaDeviceSynchronize();
    n = 1;
    cudaGraphExecKernelNodeSetParams(ready, launch, &kernel);
    cudaGraphLaunch(ready, 0);
    cudaDeviceSynchronize();
    cudaGraphExecDestroy(ready);
    cudaFreeHost(host);
}
