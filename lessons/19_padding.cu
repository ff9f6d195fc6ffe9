// Lesson: Padding a tile
// Look: Through a tile, global memory is
//   read and written by rows. But a column
//   of the tile lies in one of shared
//   memory's 32 banks, which serves its 32
//   lanes one at a time.
// Try: Set PAD to 1. Each row now starts
//   one bank further on.
// View: cost
#include <stdio.h>

#define PAD 0
const int N = 64;

__global__ void transpose(
    const int* in, int* out) {
  __shared__ int tile[32][32 + PAD];
  int x = threadIdx.x, y = threadIdx.y;
  int left = blockIdx.x * 32;
  int top = blockIdx.y * 32;
  tile[y][x] = in[(top + y) * N + left + x];
  __syncthreads();
  int value = tile[x][y];
  out[(left + y) * N + top + x] = value;
}

int main() {
  int *in, *out;
  size_t bytes = N * N * sizeof(int);
  cudaMallocManaged(&in, bytes);
  cudaMallocManaged(&out, bytes);
  for (int i = 0; i < N * N; i++) in[i] = i;

  dim3 grid(N / 32, N / 32), block(32, 32);
  transpose<<<grid, block>>>(in, out);
  cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < N * N; i++)
    wrong += out[i] != i % N * N + i / N;
  printf("%d wrong\n", wrong);
  cudaFree(in);
  cudaFree(out);
}
