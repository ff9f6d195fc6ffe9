// Lesson: Streams
// Look: Each half of the data is copied in,
//   squared and copied back in its own
//   stream. A stream keeps its order; two
//   streams may overlap, so one can copy
//   while the other computes.
// Try: Launch in streams[0] both times. The
//   second kernel then races with its
//   copies.
// View: timeline
#include <stdio.h>

const int HALF = 8;

__global__ void square(int* data) {
  data[threadIdx.x] *= data[threadIdx.x];
}

int main() {
  size_t bytes = HALF * sizeof(int);
  int *host, *device[2];
  // Only pinned memory is copied while
  // the host goes on.
  cudaMallocHost(&host, 2 * bytes);
  for (int i = 0; i < 2 * HALF; i++)
    host[i] = i;

  cudaStream_t streams[2];
  for (int s = 0; s < 2; s++) {
    cudaMalloc(&device[s], bytes);
    cudaStreamCreate(&streams[s]);
  }
  for (int s = 0; s < 2; s++) {
    int* here = host + s * HALF;
    int* there = device[s];
    cudaMemcpyAsync(there, here, bytes,
        cudaMemcpyHostToDevice, streams[s]);
    square<<<1, HALF, 0, streams[s]>>>(
        there);
    cudaMemcpyAsync(here, there, bytes,
        cudaMemcpyDeviceToHost, streams[s]);
  }
  cudaDeviceSynchronize();

  printf("%d, %d\n", host[7], host[15]);
  for (int s = 0; s < 2; s++) {
    cudaStreamDestroy(streams[s]);
    cudaFree(device[s]);
  }
  cudaFreeHost(host);
}
