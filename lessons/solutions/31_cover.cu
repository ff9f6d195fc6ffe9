// A solution of 31_cover.cu.
#include <stdio.h>

__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {
    out[i] = i * i;
  }
}

int main() {
  int n = 21, threads = 8;
  int blocks = (n + threads - 1) / threads;
  int* out;
  cudaMallocManaged(&out, n * sizeof(int));
  squares<<<blocks, threads>>>(out, n);
  cudaDeviceSynchronize();

  printf("last: %d\n", out[n - 1]);
  cudaFree(out);
}
