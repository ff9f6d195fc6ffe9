// Lesson: A blur and its halo
// Look: A pixel needs its eight neighbours,
//   so a block of 100 threads blurs only 64
//   pixels. The threads of its rim just help
//   to load the tile's border: the halo.
// Try: Set TILE to 4. What share of the
//   threads only helps now?
// Colour: value
#include <stdio.h>

#define TILE 8
const int N = 16;

__global__ void blur(
    const int* in, int* out) {
  __shared__ int tile[TILE + 2][TILE + 2];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * TILE + x - 1;
  int row = blockIdx.y * TILE + y - 1;
  // Past an edge, the edge is repeated.
  int c = min(max(col, 0), N - 1);
  int r = min(max(row, 0), N - 1);
  tile[y][x] = in[r * N + c];
  __syncthreads();
  if (x < 1 || x > TILE) return;
  if (y < 1 || y > TILE) return;
  int sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += tile[y + dy][x + dx];
  out[row * N + col] = sum / 9;
}

int main() {
  int *in, *out;
  size_t bytes = N * N * sizeof(int);
  cudaMallocManaged(&in, bytes);
  cudaMallocManaged(&out, bytes);
  // A bright ring on black.
  for (int i = 0; i < N * N; i++) {
    int x = 2 * (i % N) - (N - 1);
    int y = 2 * (i / N) - (N - 1);
    int d = x * x + y * y;
    in[i] = d > 40 && d < 150 ? 90 : 0;
  }

  dim3 grid(N / TILE, N / TILE);
  dim3 block(TILE + 2, TILE + 2);
  blur<<<grid, block>>>(in, out);
  cudaDeviceSynchronize();

  for (int x = 0; x < N; x++)
    printf("%d ", out[N / 2 * N + x]);
  printf("\n");
  cudaFree(in);
  cudaFree(out);
}
