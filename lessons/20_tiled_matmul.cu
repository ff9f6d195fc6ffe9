// Lesson: Tiled matrix multiplication
// Look: The plain kernel reads each element
//   of a and b 32 times. The tiled one reads
//   it once for a block of 8 x 8 threads to
//   share: 4 times in all.
// Try: Press ] for the tiled launch. Then
//   set TILE to 16.
// View: reads
#include <stdio.h>

#define TILE 8
const int N = 32;

__global__ void plain(const int* a,
    const int* b, int* c) {
  int col = blockIdx.x * TILE + threadIdx.x;
  int row = blockIdx.y * TILE + threadIdx.y;
  int sum = 0;
  for (int k = 0; k < N; k++)
    sum += a[row * N + k] * b[k * N + col];
  c[row * N + col] = sum;
}

__global__ void tiled(const int* a,
    const int* b, int* c) {
  __shared__ int at[TILE][TILE];
  __shared__ int bt[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * TILE + x;
  int row = blockIdx.y * TILE + y;
  int sum = 0;
  for (int t = 0; t < N; t += TILE) {
    at[y][x] = a[row * N + t + x];
    bt[y][x] = b[(t + y) * N + col];
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += at[y][k] * bt[k][x];
    __syncthreads();
  }
  c[row * N + col] = sum;
}

int main() {
  int *a, *b, *c;
  size_t bytes = N * N * sizeof(int);
  cudaMallocManaged(&a, bytes);
  cudaMallocManaged(&b, bytes);
  cudaMallocManaged(&c, bytes);
  for (int i = 0; i < N * N; i++) {
    a[i] = i % 5;
    b[i] = i % 7;
  }

  dim3 grid(N / TILE, N / TILE);
  dim3 block(TILE, TILE);
  plain<<<grid, block>>>(a, b, c);
  cudaDeviceSynchronize();
  printf("plain: %d\n", c[9 * N + 20]);

  cudaMemset(c, 0, bytes);
  tiled<<<grid, block>>>(a, b, c);
  cudaDeviceSynchronize();
  printf("tiled: %d\n", c[9 * N + 20]);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}
