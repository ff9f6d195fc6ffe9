// A solution of 30_index.cu.
#include <stdio.h>

__global__ void twice(const int* in,
    int* out) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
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
