// Lesson: Divergence
// Look: A warp of 32 threads takes one
//   step at a time. Where its threads
//   disagree at an if, each side waits
//   for the other. In the first two warps
//   they all agree.
// Try: Set RUN to 32, so that whole warps
//   take one side.
// Colour: divergence
#include <stdio.h>

#define RUN 1

__global__ void step(
    const int* in, int* out) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  int x = in[i];
  if (x % 2 == 0) {
    out[i] = x / 2;
  } else {
    out[i] = 3 * x + 1;
  }
}

int main() {
  int n = 128;
  size_t bytes = n * sizeof(int);
  int *in, *out;
  cudaMallocManaged(&in, bytes);
  cudaMallocManaged(&out, bytes);
  // Even numbers, then runs of even and
  // odd in turn.
  for (int i = 0; i < n; i++)
    in[i] = i < 64 ? 2 * i : i / RUN;

  step<<<2, 64>>>(in, out);
  cudaDeviceSynchronize();

  printf("%d -> %d\n",
         in[n - 1], out[n - 1]);
  cudaFree(in);
  cudaFree(out);
}
