// Lesson: Occupancy
// Look: An SM hides the wait for memory by
//   switching among its warps. Each of these
//   blocks takes 32 KB of shared memory, so
//   only a few fit, and most places for
//   warps stay empty.
// Try: Set WORDS to 1024. Then drag the
//   threads per block down to 32. What is
//   the limit each time?
// View: occupancy
#include <stdio.h>

#define WORDS 8192

__global__ void reverse(int* data, int n) {
  // Far more than a block needs.
  __shared__ int copy[WORDS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  copy[t] = i < n ? data[i] : 0;
  __syncthreads();
  if (i < n)
    data[i] = copy[blockDim.x - 1 - t];
}

int main() {
  int n = 512;
  int* data;
  cudaMallocManaged(&data, n * sizeof(int));
  for (int i = 0; i < n; i++) data[i] = i;

  reverse<<<n / 128, 128>>>(data, n);
  cudaDeviceSynchronize();

  printf("data[0] = %d\n", data[0]);
  cudaFree(data);
}
