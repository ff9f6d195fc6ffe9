// Vector add as a course writes it. Usage: add ELEMENTS LAUNCHES. Prints how many sums are wrong.
#include <cstdlib>
#include <iostream>

__global__ void add(const float* a, const float* b, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a[i] + b[i];
}

int main(int argc, char** argv) {
    const int n = atoi(argv[1]);
    const size_t bytes = n * sizeof(float);
    float *a = new float[n], *b = new float[n], *out = new float[n];
    for (int i = 0; i < n; i++) {
        a[i] = i % 1000;
        b[i] = 2;
    }
    float *dA, *dB, *dOut;
    cudaMalloc(&dA, bytes);
    cudaMalloc(&dB, bytes);
    cudaMalloc(&dOut, bytes);
    cudaMemcpy(dA, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, b, bytes, cudaMemcpyHostToDevice);
    for (int launch = atoi(argv[2]); launch > 0; launch--) add<<<(n + 255) / 256, 256>>>(dA, dB, dOut, n);
    cudaMemcpy(out, dOut, bytes, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < n; i++) wrong += out[i] != a[i] + b[i];
    std::cout << wrong << std::endl;
}
