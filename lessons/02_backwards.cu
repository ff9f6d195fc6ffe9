// Lesson: The same, backwards
// Look: Block 2 runs first now, and the
//   prices come out the same. Each thread
//   has its own element, so no order can
//   change them.
// Try: Choose Shuffle, and press Play.
// Order: reverse
#include <stdio.h>

__global__ void discount(
    const int* price, int* sale,
    int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {
    sale[i] = price[i] * 90 / 100;
  }
}

int main() {
  const int n = 5;
  int price[n] =
      {1200, 3000, 800, 2500, 990};
  int sale[n];
  size_t bytes = n * sizeof(int);

  int *d_price, *d_sale;
  cudaMalloc(&d_price, bytes);
  cudaMalloc(&d_sale, bytes);
  cudaMemcpy(d_price, price, bytes,
             cudaMemcpyHostToDevice);

  int threads = 2;
  int blocks =
      (n + threads - 1) / threads;
  discount<<<blocks, threads>>>(
      d_price, d_sale, n);

  cudaMemcpy(sale, d_sale, bytes,
             cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    printf("%d -> %d\n",
           price[i], sale[i]);

  cudaFree(d_price);
  cudaFree(d_sale);
}
