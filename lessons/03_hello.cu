// Lesson: Hello from six threads
// Look: One launch, one printf, six lines
//   of output. Every thread runs the same
//   code; only threadIdx differs.
// Try: Launch <<<2, 3>>>. Which numbers
//   repeat?
#include <stdio.h>

__global__ void hello() {
  printf("block %d, thread %d\n",
         blockIdx.x, threadIdx.x);
}

int main() {
  // <<<blocks, threads in a block>>>
  hello<<<1, 6>>>();
  cudaDeviceSynchronize();
}
