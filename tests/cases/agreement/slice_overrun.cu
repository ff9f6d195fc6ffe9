// A slice is still checked against its own buffer.
__global__ void fill(float* a, int lo) { a[lo + threadIdx.x] = 1; }
int main() {
  float *other, *part;
  cudaMalloc(&other, 1 << 20);
  cudaMalloc(&part, 30 * sizeof(float));
  fill<<<1, 32>>>(part - 50000, 50000);
  cudaDeviceSynchronize();
}
