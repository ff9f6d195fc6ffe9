// A solution of 36_block_sum.cu.
#include <stdio.h>

#define THREADS 8

__global__ void block_sum(const int* in,
    int* sums) {
  __shared__ int part[THREADS];
  int t = threadIdx.x;
  part[t] = in[blockIdx.x * THREADS + t];
  __syncthreads();
  for (int s = THREADS / 2; s > 0; s /= 2) {
    if (t < s) part[t] += part[t + s];
    __syncthreads();
  }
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
