// A solution of 33_negative.cu.
#include <stdio.h>

__global__ void negative(const int* in,
    int* out, int width, int height) {
  int x = blockIdx.x * blockDim.x
        + threadIdx.x;
  int y = blockIdx.y * blockDim.y
        + threadIdx.y;
  if (x < width && y < height) {
    int i = y * width + x;
    out[i] = 255 - in[i];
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
