// Pointers offset into a neighbouring buffer: through a variable, a choice, a loop and a function of the host.
#include <cstdio>
__global__ void fill(float* a, int lo, int hi) {
  int i = lo + threadIdx.x;
  if (i < hi) a[i] = i;
}
__global__ void add(float* whole, float* slice, int lo) { slice[lo + (int)threadIdx.x] += whole[threadIdx.x]; }
void start(float* a, int lo, int hi) { fill<<<1, 128>>>(a, lo, hi); }

int main() {
  const int n = 128;
  float *parts[3], value;
  for (int p = 0; p < 3; p++) cudaMalloc(&parts[p], n * sizeof(float));
  for (int p = 0; p < 3; p++) {
    float* shifted = p > 0 ? parts[p] - p * n : parts[0];
    start(shifted, p * n, (p + 1) * n);
  }
  // The first two arguments are one address, if the buffers are neighbours.
  add<<<1, n>>>(parts[0], parts[1] - n, n);
  float* far = parts[2];
  for (int step = 0; step < 100; step++) far += 1000;
  add<<<1, n>>>(parts[0], far, -100000);
  for (int p = 0; p < 3; p++) {
    cudaMemcpy(&value, parts[p] + 5, sizeof value, cudaMemcpyDeviceToHost);
    printf("%g\n", value);
  }
}
