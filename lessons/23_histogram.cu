// Lesson: A privatised histogram
// Look: Each block counts its 128 values
//   in shared memory, then adds its 8 counts
//   to the result. That is 32 atomics on
//   global memory, where the second launch
//   makes 512.
// Try: Replace the atomicAdd on mine with
//   mine[in[i]]++, and read the finding.
// Colour: value
// Barrier: 2
#include <stdio.h>

const int BINS = 8, N = 512;

__global__ void privatised(
    const int* in, int* bins) {
  __shared__ int mine[BINS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (t < BINS) mine[t] = 0;
  __syncthreads();
  atomicAdd(&mine[in[i]], 1);
  __syncthreads();
  if (t < BINS)
    atomicAdd(&bins[t], mine[t]);
}

__global__ void direct(
    const int* in, int* bins) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  atomicAdd(&bins[in[i]], 1);
}

void print_and_clear(int* bins) {
  cudaDeviceSynchronize();
  for (int b = 0; b < BINS; b++) {
    printf("%d ", bins[b]);
    bins[b] = 0;
  }
  printf("\n");
}

int main() {
  int *in, *bins;
  cudaMallocManaged(&in, N * sizeof(int));
  cudaMallocManaged(&bins,
      BINS * sizeof(int));
  // Like two dice: most sums are middling.
  for (int i = 0; i < N; i++)
    in[i] = i % 4 + i % 5;
  for (int b = 0; b < BINS; b++) bins[b] = 0;

  privatised<<<4, N / 4>>>(in, bins);
  print_and_clear(bins);
  direct<<<4, N / 4>>>(in, bins);
  print_and_clear(bins);
  cudaFree(in);
  cudaFree(bins);
}
