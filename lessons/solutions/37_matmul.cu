// A solution of 37_matmul.cu.
#include <stdio.h>

#define TILE 4
const int N = 12;

__global__ void multiply(const int* a,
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
  multiply<<<grid, block>>>(a, b, c);
  cudaDeviceSynchronize();

  printf("corner: %d\n", c[N * N - 1]);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}
