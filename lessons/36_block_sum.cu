// Lesson: Sum each block
// Look: Each block loads eight numbers into
//   shared memory, and then reports only the
//   first.
// Try: Add them up in part[0]. Halve the
//   number of adding threads in each round,
//   with a barrier between rounds.
// Reference: solutions/36_block_sum.cu
#include <stdio.h>

#define THREADS 8

__global__ void block_sum(const int* in,
    int* sums) {
  __shared__ int part[THREADS];
  int t = threadIdx.x;
  part[t] = in[blockIdx.x * THREADS + t];
  __syncthreads();
  // TODO
  if (t == 0) sums[blockIdx.x] = part[0];
}

int main() {
  const int blocks = 3;
  const int n = blocks * THREADS;
  int *in, *sums;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMallocManaged(&sums,
                    blocks * sizeof(int));
  for (int i = 0; i < n; i++)
    in[i] = i * 7 % 11 + 1;

  block_sum<<<blocks, THREADS>>>(in, sums);
  cudaDeviceSynchronize();

  for (int b = 0; b < blocks; b++)
    printf("block %d: %d\n", b, sums[b]);
  cudaFree(in);
  cudaFree(sums);
}
