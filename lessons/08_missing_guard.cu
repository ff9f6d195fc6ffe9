// Lesson: The missing guard
// Look: 24 threads for 21 elements. The
//   last three write past the end of out.
//   A GPU would raise no error, and might
//   damage whatever lies there.
// Try: Put if (i < n) before the write.
#include <stdio.h>

__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  out[i] = i * i;
}

int main() {
  int n = 21;
  int* out;
  cudaMallocManaged(&out,
                    n * sizeof(int));
  squares<<<(n + 7) / 8, 8>>>(out, n);
  cudaDeviceSynchronize();

  printf("last: %d\n", out[n - 1]);
  cudaFree(out);
}
