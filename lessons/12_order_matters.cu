// Lesson: When order matters
// Look: Each block copies the next place
//   in the queue into its own. Forward,
//   that looks right. But each reads what
//   its neighbour writes, and a GPU
//   promises no order.
// Try: Guess the result in reverse order.
//   Then choose Reverse.
#include <stdio.h>

__global__ void move_up(
    int* queue, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n - 1) {
    queue[i] = queue[i + 1];
  }
}

int main() {
  int n = 6;
  int* queue;
  cudaMallocManaged(&queue,
                    n * sizeof(int));
  for (int i = 0; i < n; i++)
    queue[i] = 10 * (i + 1);

  move_up<<<n, 1>>>(queue, n);
  cudaDeviceSynchronize();

  for (int i = 0; i < n - 1; i++)
    printf("%d\n", queue[i]);
  cudaFree(queue);
}
