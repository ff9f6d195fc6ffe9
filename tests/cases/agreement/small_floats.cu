// Which products of half and bfloat16 are fused with a sum, and how both convert to integers.
#include <cstdio>
#include <cuda_bf16.h>

template <class T>
__device__ T square(T a) { return a * a; }

template <class One, class Two>
__global__ void fuse(float near_one, float offset, float* out) {
    One a = near_one, c = offset;
    if (threadIdx.x == 0) out[0] = (float)(a * a - c);
    if (threadIdx.x == 1) out[1] = (float)(c - square(a));
    if (threadIdx.x == 2) out[2] = (float)__hsub(__hmul_rn(a, a), c);
    if (threadIdx.x == 3) out[3] = (float)__hsub_rn(__hmul(a, a), c);
    if (threadIdx.x == 4) out[4] = __high2float(__hsub2(__hmul2(Two(c, a), Two(c, a)), Two(a, c)));
}

template <class One>
__global__ void convert(float large) {
    One high = large, low = -large;
    unsigned char implied = high;
    printf("%d %d %d %d %d %u\n", implied, (unsigned char)low, (signed char)low, (short)high, (unsigned short)low, (unsigned)low);
}

int main() {
    float* out;
    cudaMallocManaged(&out, 10 * sizeof(float));
    fuse<half, half2><<<1, 5>>>(1 + 0x1p-10f, 1 + 0x1p-9f, out);
    fuse<nv_bfloat16, nv_bfloat162><<<1, 5>>>(1 + 0x1p-7f, 1 + 0x1p-6f, out + 5);
    convert<half><<<1, 1>>>(40000);
    convert<nv_bfloat16><<<1, 1>>>(1e6f);
    cudaDeviceSynchronize();
    for (int i = 0; i < 10; i++) printf("%a%c", out[i], i % 5 == 4 ? '\n' : ' ');
    printf("%d %d\n", (unsigned char)half(300.0f), (int)nv_bfloat16(1e20f));
}
