#include <stdio.h>

__global__ void twice(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) out[i] = 2 * in[i % n];
    if (i == 0) printf("hello\n");
}

int main() {
    int values[] = {1, 2, 3, 4}, *in, *out;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    twice<<<3, 2>>>(in, out, 4);
    cudaDeviceSynchronize();
}
