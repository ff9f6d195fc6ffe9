// The kernel takes pitched rows to be packed.
__global__ void number(int* cells, int stride) { cells[threadIdx.y * stride + threadIdx.x] = threadIdx.y; }

int main() {
    int host[4][10], *cells;
    size_t pitch, width = sizeof host[0];
    cudaMallocPitch(&cells, &pitch, width, 4);
    number<<<1, dim3(10, 4)>>>(cells, 10);
    cudaMemcpy2D(host, width, cells, pitch, width, 4, cudaMemcpyDeviceToHost);
}
