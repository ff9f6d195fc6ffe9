// Lesson: The negative of an image
// Look: The image has 6 rows of 10 pixels,
//   stored row after row. The kernel handles
//   only the top row.
// Try: Find each thread's row too, and turn
//   every pixel p into 255 - p. The grid is
//   wider and taller than the image.
// Reference: solutions/33_negative.cu
#include <stdio.h>

__global__ void negative(const int* in,
    int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x
        + threadIdx.x;
  // TODO
  if (x < width) {
    out[x] = 255 - in[x];
  }
}

int main() {
  const int width = 10, height = 6;
  const int n = width * height;
  int *in, *out;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMallocManaged(&out, n * sizeof(int));
  for (int i = 0; i < n; i++)
    in[i] = 4 * i;

  dim3 grid(3, 2), block(4, 4);
  negative<<<grid, block>>>(
      in, out, width, height);
  cudaDeviceSynchronize();

  printf("corner: %d\n", out[n - 1]);
  cudaFree(in);
  cudaFree(out);
}
