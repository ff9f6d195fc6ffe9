// One warp writes and then reads shared memory, 8 and 16 bytes a lane, with lanes sharing addresses in many ways.
#include <cstdio>

template <class T>
__global__ void wide(const int* slots, T* out, T value) {
    __shared__ T table[256];
    int slot = slots[threadIdx.x];
    if (slot >= 0) table[slot] = value;
    __syncthreads();
    if (slot >= 0) out[threadIdx.x] = table[slot];
}

int main() {
    const int idle = -1, patterns = 32;
    int host[patterns][32];
    for (int t = 0; t < 32; ++t) {
        const auto mixed = [](unsigned n) { return int((n + 3) * (n + 7) * 2654435761u >> 26); };
        const int slot[patterns] = {
            t, 0, t / 2, t % 16, t % 2, t / 4, t % 8, t / 4 * 2 + t % 2,
            t / 2 * 2, t / 16, t / 8, t % 4, t < 16 ? t / 2 : t / 4 * 2 + t % 2, t < 16 ? t : idle, t < 8 ? t : idle,
            t % 2 ? idle : t / 2,
            t % 16 ? idle : t / 16, t * 2, t * 16 % 256, t % 16 * 2, t == 31 ? 16 : t / 2, t % 16 < 8 ? t : idle,
            t / 2 * 16, t / 3,
            t == 0 ? 0 : idle, t < 16 ? t / 2 : t, t < 16 ? t / 2 : idle, t % 8 < 3 ? t % 8 + t / 8 * 3 : idle,
            mixed(t), mixed(t / 2), mixed(t & ~2), mixed(t) % 3 ? mixed(t) : idle};
        for (int pattern = 0; pattern < patterns; ++pattern) host[pattern][t] = slot[pattern];
    }
    int* slots;
    float4* out;
    cudaMalloc(&slots, sizeof host);
    cudaMalloc(&out, 32 * sizeof *out);
    cudaMemcpy(slots, host, sizeof host, cudaMemcpyHostToDevice);
    for (int pattern = 0; pattern < patterns; ++pattern) wide<<<1, 32>>>(slots + 32 * pattern, (double*)out, 1.0);
    for (int pattern = 0; pattern < patterns; ++pattern) wide<<<1, 32>>>(slots + 32 * pattern, out, float4{1, 2, 3, 4});
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(slots); cudaFree(out);
}
