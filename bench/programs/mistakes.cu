// One launch, with a mistake or without. Usage: mistakes NAME 0|1 LAUNCHES.
#include <cstdlib>
#include <string>

__global__ void add(const float* a, const float* b, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a[i] + b[i];
}

template <bool returns_early>
__global__ void reverse(const float* a, float* out, int n) {
    __shared__ float part[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (returns_early && t >= 200) return;
    if (t < 200) part[t] = a[i];
    __syncthreads();
    if (t < 200) out[i] = part[199 - t];
}

template <bool races>
__global__ void reduce(const float* a, float* out) {
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = a[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half];
        if (!races) __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void smooth(const float* a, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1) out[i] = (a[i - 1] + a[i + 1]) / 2;
}

template <bool races>
__global__ void matmul(const float* a, const float* b, float* out, int n, int depth) {
    __shared__ float left[16][16], right[16][16];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
    float sum = 0;
    for (int start = 0; start < depth; start += 16) {
        left[ty][tx] = a[row * depth + start + tx];
        right[ty][tx] = b[(start + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += left[ty][k] * right[k][tx];
        if (!races) __syncthreads();
    }
    out[row * n + col] = sum;
}

int main(int, char** argv) {
    const std::string name = argv[1];
    const bool wrong = atoi(argv[2]) != 0;
    const int n = 1 << 20, bytes = n * sizeof(float), blocks = n / 256;
    const int b_bytes = wrong && name == "overrun" ? bytes / 2 : bytes;
    float *a, *b, *out;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, b_bytes);
    cudaMalloc(&out, bytes);
    cudaMemset(a, 0, bytes);
    if (!wrong || name != "unset") cudaMemset(b, 0, b_bytes);
    for (int launch = atoi(argv[3]); launch > 0; launch--) {
        if (name == "unset" || name == "overrun") add<<<blocks, 256>>>(a, b, out, n);
        if (name == "exit" && wrong) reverse<true><<<blocks, 256>>>(a, out, n);
        if (name == "exit" && !wrong) reverse<false><<<blocks, 256>>>(a, out, n);
        if (name == "barrier" && wrong) reduce<true><<<blocks, 256>>>(a, out);
        if (name == "barrier" && !wrong) reduce<false><<<blocks, 256>>>(a, out);
        if (name == "tiles" && wrong) matmul<true><<<dim3(64, 64), dim3(16, 16)>>>(a, b, out, 1024, 128);
        if (name == "tiles" && !wrong) matmul<false><<<dim3(64, 64), dim3(16, 16)>>>(a, b, out, 1024, 128);
        if (name == "in-place") smooth<<<blocks, 256>>>(a, wrong ? a : out, n);
    }
    cudaFree(a);
    cudaFree(b);
    cudaFree(out);
}
