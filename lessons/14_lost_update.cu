// Lesson: A lost update, and atomicAdd
// Look: Twelve threads each add 1. In the
//   first launch a block's threads all
//   read before any writes, and updates
//   are lost. The second counts all 12.
// Try: Delete the barrier. The simulator
//   now counts 12 by luck, and the race
//   is still there.
#include <stdio.h>

__global__ void count_racy(int* total) {
  int seen = *total;
  // On a GPU, a warp reads together even
  // with no barrier.
  __syncthreads();
  *total = seen + 1;
}

__global__ void count_atomic(int* total) {
  atomicAdd(total, 1);
}

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));

  *total = 0;
  count_racy<<<3, 4>>>(total);
  cudaDeviceSynchronize();
  printf("racy: %d\n", *total);

  *total = 0;
  count_atomic<<<3, 4>>>(total);
  cudaDeviceSynchronize();
  printf("atomic: %d\n", *total);
  cudaFree(total);
}
