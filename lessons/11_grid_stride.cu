// Lesson: A grid-stride loop
// Look: Eight threads handle 21 elements.
//   Each starts at its own index and
//   steps by the size of the grid. Click
//   a thread to see its elements.
// Try: Launch one block, then eight. The
//   result stays the same.
#include <stdio.h>

__global__ void squares(int* out, int n) {
  int first = blockIdx.x * blockDim.x
            + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n;
       i += stride) {
    out[i] = i * i;
  }
}

int main() {
  int n = 21;
  int* out;
  cudaMallocManaged(&out,
                    n * sizeof(int));
  squares<<<2, 4>>>(out, n);
  cudaDeviceSynchronize();

  printf("last: %d\n", out[n - 1]);
  cudaFree(out);
}
