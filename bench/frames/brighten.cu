__global__ void brighten(
    const unsigned char* in,
    unsigned char* out, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) out[i] = in[i] / 2 + 128;
}
