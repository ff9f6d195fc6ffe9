// Lesson: A block reduction
// Look: Each block sums its eight values
//   in shared memory, halving the work
//   between barriers. Then its thread 0
//   writes the sum.
// Try: Delete the barrier in the loop,
//   and read the finding.
#include <stdio.h>

#define THREADS 8

__global__ void block_sums(
    const int* in, int* sums, int n) {
  __shared__ int part[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int gap = THREADS / 2; gap > 0;
       gap /= 2) {
    if (t < gap)
      part[t] += part[t + gap];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

int main() {
  int n = 21;
  int blocks =
      (n + THREADS - 1) / THREADS;
  int *in, *sums;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMallocManaged(&sums,
      blocks * sizeof(int));
  for (int i = 0; i < n; i++)
    in[i] = i + 1;

  block_sums<<<blocks, THREADS>>>(
      in, sums, n);
  cudaDeviceSynchronize();

  int total = 0;
  for (int b = 0; b < blocks; b++)
    total += sums[b];
  printf("1 + ... + %d = %d\n", n, total);
  cudaFree(in);
  cudaFree(sums);
}
