// Lesson: Order no longer matters
// Look: The kernel reads one buffer and
//   writes another. No block touches what
//   another writes, so every order gives
//   this result.
// Try: Pass queue as both arguments. The
//   race is back.
#include <stdio.h>

__global__ void move_up(
    const int* queue, int* next, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n - 1) {
    next[i] = queue[i + 1];
  }
}

int main() {
  int n = 6;
  int *queue, *next;
  cudaMallocManaged(&queue,
                    n * sizeof(int));
  cudaMallocManaged(&next,
      (n - 1) * sizeof(int));
  for (int i = 0; i < n; i++)
    queue[i] = 10 * (i + 1);

  move_up<<<n, 1>>>(queue, next, n);
  cudaDeviceSynchronize();

  for (int i = 0; i < n - 1; i++)
    printf("%d\n", next[i]);
  cudaFree(queue);
  cudaFree(next);
}
