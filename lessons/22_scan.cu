// Lesson: A scan
// Look: Each element becomes the sum of all
//   up to it. In each round a thread adds
//   the value 1, 2, 4 and then 8 places to
//   its left: four rounds for 16 values.
// Try: Delete the barrier between the read
//   and the write, and read the finding.
#include <stdio.h>

#define N 16

__global__ void scan(
    const int* in, int* out) {
  __shared__ int sums[N];
  int t = threadIdx.x;
  sums[t] = in[t];
  for (int gap = 1; gap < N; gap *= 2) {
    __syncthreads();
    int left = 0;
    if (t >= gap) left = sums[t - gap];
    __syncthreads();
    if (t >= gap) sums[t] += left;
  }
  out[t] = sums[t];
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, N * sizeof(int));
  cudaMallocManaged(&out, N * sizeof(int));
  for (int i = 0; i < N; i++)
    in[i] = i % 3 + 1;

  scan<<<1, N>>>(in, out);
  cudaDeviceSynchronize();

  for (int i = 0; i < N; i++)
    printf("%d ", out[i]);
  printf("\n");
  cudaFree(in);
  cudaFree(out);
}
