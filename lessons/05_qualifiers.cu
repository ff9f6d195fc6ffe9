// Lesson: Global, device and host
// Look: The host launches a __global__
//   function. Threads call __device__
//   ones. A __host__ __device__ function
//   is compiled for both sides.
// Try: Call cube from main in place of
//   square, and read the error.
#include <stdio.h>

__host__ __device__ int square(int x) {
  return x * x;
}

__device__ int cube(int x) {
  return x * square(x);
}

__global__ void cubes(int* out) {
  int i = threadIdx.x;
  out[i] = cube(i);
}

// No qualifier means __host__.
int main() {
  // Both sides can use managed memory.
  int* out;
  cudaMallocManaged(&out,
                    6 * sizeof(int));
  cubes<<<1, 6>>>(out);
  cudaDeviceSynchronize();

  printf("device: %d\n", out[5]);
  printf("host: %d\n", square(5));
  cudaFree(out);
}
