// Lesson: Hello in three dimensions
// Look: Four blocks of 2 x 2 x 2 threads.
//   Counting x fastest, then y, then z
//   gives each of the 32 its own number.
//   Click one to see the sum.
// Try: Make the block dim3(4, 2, 1). The
//   shape changes; the numbers do not.
#include <stdio.h>

__global__ void hello() {
  int block = blockIdx.x
      + blockIdx.y * gridDim.x
      + blockIdx.z * gridDim.x
                   * gridDim.y;
  int thread = threadIdx.x
      + threadIdx.y * blockDim.x
      + threadIdx.z * blockDim.x
                    * blockDim.y;
  int size = blockDim.x * blockDim.y
           * blockDim.z;
  int flat = block * size + thread;
  printf("%d: block %d, thread %d\n",
         flat, block, thread);
}

int main() {
  dim3 grid = dim3(2, 2, 1);
  dim3 block = dim3(2, 2, 2);
  hello<<<grid, block>>>();
  cudaDeviceSynchronize();
}
