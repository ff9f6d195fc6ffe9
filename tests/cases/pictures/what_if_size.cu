// An overrun that a what-if causes is put down to the what-if.
__global__ void fill(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
int main() {
  int* out;
  cudaMallocManaged(&out, 5 * sizeof(int));
  fill<<<3, 2>>>(out, 5);
  cudaDeviceSynchronize();
}
