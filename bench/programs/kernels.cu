// The workloads. Usage: kernels NAME LAUNCHES [SCALE]. Prints a summary of the result, as the peers do.
#include "workloads.h"

#include <cstdlib>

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

__global__ void naive(const float* a, const float* b, float* out, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
        out[row * n + col] = sum;
    }
}

__device__ float warpSum(float value) {
    for (int distance = warpSize / 2; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
    return value;
}

__global__ void shuffle(const float* a, const float* b, float* out, int n) {
    __shared__ float ofWarp[32];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    float sum = warpSum(i < n ? a[i] : 0.0f);
    if (t % warpSize == 0) ofWarp[t / warpSize] = sum;
    __syncthreads();
    if (t < warpSize) sum = warpSum(t < blockDim.x / warpSize ? ofWarp[t] : 0.0f);
    if (t == 0) out[blockIdx.x] = sum;
}

__global__ void blur(const float* a, const float* b, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float sum = 0;
    int count = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int column = x + dx, row = y + dy;
            if (column >= 0 && column < n && row >= 0 && row < n) {
                sum += a[row * n + column];
                count++;
            }
        }
    }
    out[y * n + x] = sum / count;
}

__global__ void nbody(const Body* bodies, Body* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Body own = bodies[i], pull = {0, 0, 0, 0};
    for (int j = 0; j < n; j++) {
        Body other = bodies[j];
        float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        float closeness = rsqrtf(dx * dx + dy * dy + dz * dz + 1);
        float strength = other.mass * closeness * closeness * closeness;
        pull.x += dx * strength;
        pull.y += dy * strength;
        pull.z += dz * strength;
    }
    out[i] = pull;
}

int main(int argc, char** argv) {
    Workload work(argv[1], argc > 3 ? atoi(argv[3]) : 1);
    const std::string& name = work.name;
    const int n = work.n;
    float *dA, *dB, *dOut;
    const size_t bytes = work.a.size() * sizeof(float);
    cudaMalloc(&dA, bytes);
    cudaMalloc(&dB, bytes);
    cudaMalloc(&dOut, bytes);
    cudaMemcpy(dA, work.a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, work.b.data(), bytes, cudaMemcpyHostToDevice);
    const dim3 tiles(n / 16, n / 16), tile(16, 16);
    const int blocks = (n + 255) / 256;
    for (int launch = atoi(argv[2]); launch > 0; launch--) {
        cudaMemset(dOut, 0, bytes);
        if (name == "add") add<<<blocks, 256>>>(dA, dB, dOut, n);
        if (name == "reduce") reduce<<<blocks, 256>>>(dA, dB, dOut, n);
        if (name == "matmul") matmul<<<tiles, tile>>>(dA, dB, dOut, n);
        if (name == "stencil") stencil<<<tiles, tile>>>(dA, dB, dOut, n);
        if (name == "histogram") histogram<<<blocks, 256>>>(dA, dB, (int*)dOut, n);
        if (name == "naive") naive<<<tiles, tile>>>(dA, dB, dOut, n);
        if (name == "shuffle") shuffle<<<blocks, 256>>>(dA, dB, dOut, n);
        if (name == "blur") blur<<<tiles, tile>>>(dA, dB, dOut, n);
        if (name == "nbody") nbody<<<blocks, 256>>>((Body*)dA, (Body*)dOut, n);
    }
    cudaMemcpy(work.out.data(), dOut, bytes, cudaMemcpyDeviceToHost);
    work.print_result();
}
