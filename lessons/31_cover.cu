// Lesson: Cover the data
// Look: One block of eight threads squares
//   only 8 of the 21 numbers.
// Try: In main, work out enough blocks for
//   any n. Then add a guard to the kernel,
//   for the threads that are left over.
// Reference: solutions/31_cover.cu
#include <stdio.h>

__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  out[i] = i * i;  // TODO
}

int main() {
  int n = 21, threads = 8;
  int blocks = 1;  // TODO
  int* out;
  cudaMallocManaged(&out, n * sizeof(int));
  squares<<<blocks, threads>>>(out, n);
  cudaDeviceSynchronize();

  printf("last: %d\n", out[n - 1]);
  cudaFree(out);
}
