// Lesson: The transpose
// Look: A warp reads along a row but writes
//   down a column: 4 sectors in, 32 out.
//   The next lesson turns each tile in
//   shared memory, so that both are rows.
// Try: Swap x and y in both subscripts. The
//   cost moves to the read.
// View: cost
#include <stdio.h>

#define N 64

__global__ void transpose(
    const int* in, int* out) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  int value = in[y * N + x];
  out[x * N + y] = value;
}

int main() {
  int *in, *out;
  size_t bytes = N * N * sizeof(int);
  cudaMallocManaged(&in, bytes);
  cudaMallocManaged(&out, bytes);
  for (int i = 0; i < N * N; i++) in[i] = i;

  dim3 grid(N / 32, N / 8), block(32, 8);
  transpose<<<grid, block>>>(in, out);
  cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < N * N; i++)
    wrong += out[i] != i % N * N + i / N;
  printf("%d wrong\n", wrong);
  cudaFree(in);
  cudaFree(out);
}
