// The five workloads. Usage: kernels NAME LAUNCHES. Prints the result's checksum, as the peers do.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

__global__ void add(const float* a, const float* b, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = a[i] + b[i];
}

__global__ void reduce(const float* a, const float* b, float* out, int n) {
    __shared__ float part[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    part[t] = i < n ? a[i] : 0.0f;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void matmul(const float* a, const float* b, float* out, int n) {
    __shared__ float left[16][16], right[16][16];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    out[row * n + col] = sum;
}

__global__ void stencil(const float* a, const float* b, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        int i = y * n + x;
        out[i] = a[i - 1] + a[i + 1] + a[i - n] + a[i + n] - 4 * a[i];
    }
}

__global__ void histogram(const float* a, const float* b, int* out, int n) {
    __shared__ int bins[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    bins[t] = 0;
    __syncthreads();
    if (i < n) atomicAdd(&bins[(int)a[i] * 16 + (int)b[i]], 1);
    __syncthreads();
    atomicAdd(&out[t], bins[t]);
}

int main(int argc, char** argv) {
    auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
    const int n = is("add") ? 1000003 : is("matmul") ? 256 : is("stencil") ? 1024 : 1 << 20;
    const int count = is("matmul") || is("stencil") ? n * n : n;
    std::vector<float> a(count), b(count), out(count);
    for (int i = 0; i < count; i++) {
        a[i] = (i * 2654435761u) >> 28;
        b[i] = (i * 2246822519u) >> 28;
    }
    float *dA, *dB, *dOut;
    const size_t bytes = count * sizeof(float);
    cudaMalloc(&dA, bytes);
    cudaMalloc(&dB, bytes);
    cudaMalloc(&dOut, bytes);
    cudaMemcpy(dA, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, b.data(), bytes, cudaMemcpyHostToDevice);
    const dim3 tiles(n / 16, n / 16), tile(16, 16);
    for (int launch = atoi(argv[2]); launch > 0; launch--) {
        cudaMemset(dOut, 0, bytes);
        if (is("add")) add<<<(n + 255) / 256, 256>>>(dA, dB, dOut, n);
        if (is("reduce")) reduce<<<n / 256, 256>>>(dA, dB, dOut, n);
        if (is("matmul")) matmul<<<tiles, tile>>>(dA, dB, dOut, n);
        if (is("stencil")) stencil<<<tiles, tile>>>(dA, dB, dOut, n);
        if (is("histogram")) histogram<<<n / 256, 256>>>(dA, dB, (int*)dOut, n);
    }
    cudaMemcpy(out.data(), dOut, bytes, cudaMemcpyDeviceToHost);
    unsigned sum = 0;
    for (int i = 0; i < count; i++) {
        unsigned bits;
        memcpy(&bits, &out[i], sizeof bits);
        sum = (sum ^ bits ^ bits >> 16) * 16777619u + 1;
    }
    printf("%u\n", sum);
}
