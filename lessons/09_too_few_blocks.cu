// Lesson: Too few blocks
// Look: 21 / 8 rounds down to two blocks.
//   Every thread works and none fails,
//   yet five elements are never written.
// Try: Round up: (n + 7) / 8.
#include <stdio.h>

__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {
    out[i] = i * i;
  }
}

int main() {
  int n = 21;
  int* out;
  cudaMallocManaged(&out,
                    n * sizeof(int));
  int blocks = n / 8;
  squares<<<blocks, 8>>>(out, n);
  cudaDeviceSynchronize();

  printf("last: %d\n", out[n - 1]);
  cudaFree(out);
}
