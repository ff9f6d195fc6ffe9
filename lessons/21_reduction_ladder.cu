// Lesson: The reduction ladder
// Look: Three ways to add 128 values. The
//   first spreads its work over every warp,
//   so most lanes idle. The second packs the
//   lanes, but they meet in the same banks.
//   The third has neither fault: 29 passes
//   of shared memory, where they take 74.
// Try: Press M for the grid, then ] for each
//   rung. The rows show which lanes work.
// View: launches
#include <stdio.h>

const int N = 128;

__global__ void scattered(
    const int* in, int* sum) {
  __shared__ int part[N];
  int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int gap = 1; gap < N; gap *= 2) {
    if (t % (2 * gap) == 0)
      part[t] += part[t + gap];
    __syncthreads();
  }
  if (t == 0) *sum = part[0];
}

__global__ void strided(
    const int* in, int* sum) {
  __shared__ int part[N];
  int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int gap = 1; gap < N; gap *= 2) {
    int i = 2 * gap * t;
    if (i < N)
      part[i] += part[i + gap];
    __syncthreads();
  }
  if (t == 0) *sum = part[0];
}

__global__ void sequential(
    const int* in, int* sum) {
  __shared__ int part[N];
  int t = threadIdx.x;
  part[t] = in[t];
  __syncthreads();
  for (int gap = N / 2; gap > 0; gap /= 2) {
    if (t < gap)
      part[t] += part[t + gap];
    __syncthreads();
  }
  if (t == 0) *sum = part[0];
}

void print_and_clear(int* sum) {
  cudaDeviceSynchronize();
  printf("%d\n", *sum);
  *sum = 0;
}

int main() {
  int *in, *sum;
  cudaMallocManaged(&in, N * sizeof(int));
  cudaMallocManaged(&sum, sizeof(int));
  for (int i = 0; i < N; i++) in[i] = i + 1;

  scattered<<<1, N>>>(in, sum);
  print_and_clear(sum);
  strided<<<1, N>>>(in, sum);
  print_and_clear(sum);
  sequential<<<1, N>>>(in, sum);
  print_and_clear(sum);
  cudaFree(in);
  cudaFree(sum);
}
