// Small parts of CUDA 13 that nvcc accepts.
#include <cstdio>
#include <cuda_fp16.h>

__global__ void halves(float* out, int scale) {
    __shared__ volatile __half stored[2];
    stored[0] = __half_raw(__half(1.5f));
    stored[1] = __half(1.5f);
    const __half first = const_cast<__half&>(stored[0]), second = const_cast<__half&>(stored[1]);
    __half2 pair(first, second);
    pair++;
    double4_32a wide = make_double4_32a(1, 2, 3, 4);
    out[0] = scale * (__low2float(pair) + wide.w) + __tanhf(0);
    printf("%x %x %x %u\n", __vaddus4(0xf0102030, 0x20010203), __vmins2(0xffff0005, 0x00010003),
           __vcmpgtu4(0x01020304, 0x02020202), __vsadu4(0x01020304, 0x04030201));
}

int main() {
    float* out;
    cudaMallocManaged(&out, sizeof(float));
    cudaLaunchAttribute attribute = {cudaLaunchAttributeAccessPolicyWindow};
    attribute.val.accessPolicyWindow = {out, sizeof(float), 1, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    cudaLaunchConfig_t config = {1, 1, 0, 0, &attribute, 1};
    cudaLaunchKernelEx(&config, halves, out, 2L);
    cudaDeviceSynchronize();
    printf("%g\n", *out);

    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    printf("%d %d\n", properties.maxSurface1D, properties.maxTextureCubemapLayered[1]);
    printf("%d %s\n", cudaErrorInvalidPtx, cudaGetErrorString(cudaErrorInvalidPtx));
    printf("%.12f %.12f %.12f %.6g\n", erfinv(0.3), erfcinv(1e-20), normcdfinv(0.975), erfinv(-1e-7));
}
