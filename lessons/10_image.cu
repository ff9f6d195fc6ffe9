// Lesson: An image in two dimensions
// Look: Blocks of 4 x 4 tile an image of
//   10 x 6. Two guards stop the threads
//   that hang over its right and bottom.
// Try: Set WIDTH to 12. Which guard has
//   nothing left to do?
#include <stdio.h>

#define WIDTH 10
#define HEIGHT 6

__global__ void invert(
    const int* in, int* out,
    int w, int h) {
  int x = blockIdx.x * blockDim.x
        + threadIdx.x;
  int y = blockIdx.y * blockDim.y
        + threadIdx.y;
  if (x < w && y < h) {
    int i = y * w + x;
    out[i] = 255 - in[i];
  }
}

int main() {
  int n = WIDTH * HEIGHT;
  size_t bytes = n * sizeof(int);
  int *in, *out;
  cudaMallocManaged(&in, bytes);
  cudaMallocManaged(&out, bytes);
  for (int i = 0; i < n; i++)
    in[i] = i * 255 / (n - 1);

  dim3 block(4, 4);
  dim3 grid((WIDTH + 3) / 4,
            (HEIGHT + 3) / 4);
  invert<<<grid, block>>>(
      in, out, WIDTH, HEIGHT);
  cudaDeviceSynchronize();

  printf("corners: %d and %d\n",
         out[0], out[n - 1]);
  cudaFree(in);
  cudaFree(out);
}
