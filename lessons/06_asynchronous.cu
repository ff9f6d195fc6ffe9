// Lesson: A launch does not wait
// Look: In the output and the timeline,
//   the host goes on past the launch. The
//   kernel's text appears only once the
//   host waits for it.
// Try: Delete the line that waits. Where
//   did the kernel's text go?
#include <stdio.h>

__global__ void report() {
  printf("device: thread %d\n",
         threadIdx.x);
}

int main() {
  printf("host: before the launch\n");
  report<<<1, 3>>>();
  printf("host: after the launch\n");
  cudaDeviceSynchronize();
  printf("host: done\n");
}
