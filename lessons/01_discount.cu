// Lesson: The shop's discount
// Look: Five prices, in cents, and blocks
//   of two threads. Three blocks make six
//   threads, so the guard stops the last.
// Try: Change 90 to 80 for 20% off.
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
