// Lesson: More elements than threads
// Look: Eight threads update 8 of the 21
//   elements of y.
// Try: More blocks would do, but keep the
//   launch. Write a grid-stride loop that
//   updates every element exactly once.
// Reference: solutions/34_stride.cu
#include <stdio.h>

__global__ void saxpy(float a,
    const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {  // TODO
    y[i] = a * x[i] + y[i];
  }
}

int main() {
  const int n = 21;
  float *x, *y;
  cudaMallocManaged(&x, n * sizeof(float));
  cudaMallocManaged(&y, n * sizeof(float));
  for (int i = 0; i < n; i++) {
    x[i] = i + 1;
    y[i] = 10;
  }

  saxpy<<<2, 4>>>(0.5f, x, y, n);
  cudaDeviceSynchronize();

  printf("last: %.1f\n", y[n - 1]);
  cudaFree(x);
  cudaFree(y);
}
