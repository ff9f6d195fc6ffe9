// Lesson: Coalescing
// Look: Memory is fetched in sectors of 32
//   bytes. With a stride of 8 floats, each
//   of a warp's 32 lanes needs its own. For
//   neighbouring floats, 4 sectors would do.
// Try: Drag stride down to 4, 2 and 1, and
//   count the sectors.
// View: cost
#include <stdio.h>

__global__ void gather(
    const float* in, float* out,
    int stride) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  float value = in[i * stride];
  out[i] = value;
}

int main() {
  // Long enough for a stride of 32.
  int n = 64, length = n * 32;
  float *in, *out;
  cudaMallocManaged(&in,
      length * sizeof(float));
  cudaMallocManaged(&out,
      n * sizeof(float));
  for (int i = 0; i < length; i++)
    in[i] = i;

  gather<<<2, 32>>>(in, out, 8);
  cudaDeviceSynchronize();
  printf("out[63] = %g\n", out[63]);

  gather<<<2, 32>>>(in, out, 1);
  cudaDeviceSynchronize();
  printf("out[63] = %g\n", out[63]);
  cudaFree(in);
  cudaFree(out);
}
