// A solution of 32_reverse.cu.
#include <stdio.h>

__global__ void reverse(const int* in,
    int* out, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {
    out[i] = in[n - 1 - i];
  }
}

int main() {
  const int n = 10;
  int *in, *out;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMallocManaged(&out, n * sizeof(int));
  for (int i = 0; i < n; i++)
    in[i] = i * i + 1;

  reverse<<<3, 4>>>(in, out, n);
  cudaDeviceSynchronize();

  printf("first: %d\n", out[0]);
  cudaFree(in);
  cudaFree(out);
}
