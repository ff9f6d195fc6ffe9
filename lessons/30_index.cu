// Lesson: Write the index line
// Look: Three blocks of four threads, for
//   twelve numbers. Every block handles the
//   same four, because threadIdx.x starts
//   again at 0 in each.
// Try: Change the line that sets i, so that
//   each thread has an element of its own.
// Reference: solutions/30_index.cu
#include <stdio.h>

__global__ void twice(const int* in,
    int* out) {
  int i = threadIdx.x;  // TODO
  out[i] = 2 * in[i];
}

int main() {
  const int n = 12;
  int *in, *out;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMallocManaged(&out, n * sizeof(int));
  for (int i = 0; i < n; i++)
    in[i] = 3 * i + 1;

  twice<<<3, 4>>>(in, out);
  cudaDeviceSynchronize();

  printf("last: %d\n", out[n - 1]);
  cudaFree(in);
  cudaFree(out);
}
