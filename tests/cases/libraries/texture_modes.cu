// Each way to address a texture, normalized bytes, a volume, layers and a surface. All weights are exact.
#include <cstdio>

__global__ void sweep(cudaTextureObject_t line, float* out) { out[threadIdx.x] = tex1D<float>(line, threadIdx.x * 0.1875f - 0.75f); }
__global__ void bytes(cudaTextureObject_t memory, float* out) { out[threadIdx.x] = tex1Dfetch<float2>(memory, threadIdx.x - 1).y; }
__global__ void volume(cudaTextureObject_t cube, float* out) { out[threadIdx.x] = tex3D<float>(cube, 1, 0.75f, threadIdx.x * 0.25f); }
__global__ void layers(cudaTextureObject_t stack, float* out) { out[threadIdx.x] = tex2DLayered<float>(stack, 1, 1, threadIdx.x); }
__global__ void paint(cudaSurfaceObject_t line) { surf1Dwrite(8.0f * (threadIdx.x + 1), line, threadIdx.x * 4, cudaBoundaryModeZero); }

float* out;

void show(void (*kernel)(cudaTextureObject_t, float*), int count, cudaResourceDesc resource, cudaTextureDesc sampling) {
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    kernel<<<1, count>>>(texture, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < count; ++i) printf("%g ", out[i]);
    printf("\n");
    cudaDestroyTextureObject(texture);
}

int main() {
    cudaMallocManaged(&out, 16 * sizeof(float));
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 4, 0, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, 6>>>(surface);
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = 1;
    sampling.borderColor[0] = -4;
    for (int mode = 0; mode < 8; ++mode) {
        sampling.addressMode[0] = cudaTextureAddressMode(mode / 2);
        sampling.filterMode = cudaTextureFilterMode(mode % 2);
        show(sweep, 16, resource, sampling);
    }
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(resource.res.array.array);

    float corners[8] = {0, 8, 16, 32, 64, 128, 256, 512};
    sampling = {};
    sampling.filterMode = cudaFilterModeLinear;
    for (unsigned flags : {cudaArrayDefault, cudaArrayLayered}) {
        cudaMemcpy3DParms copy = {};
        copy.extent = make_cudaExtent(2, 2, 2);
        cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, flags);
        copy.srcPtr = make_cudaPitchedPtr(corners, 2 * sizeof(float), 2, 2);
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
        resource.res.array.array = copy.dstArray;
        show(flags == cudaArrayLayered ? layers : volume, flags == cudaArrayLayered ? 3 : 8, resource, sampling);
        cudaFreeArray(copy.dstArray);
    }

    const char2 pairs[3] = {{0, 127}, {0, -128}, {0, -127}};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {nullptr, cudaCreateChannelDesc<char2>(), sizeof pairs};
    cudaMalloc(&resource.res.linear.devPtr, sizeof pairs);
    cudaMemcpy(resource.res.linear.devPtr, pairs, sizeof pairs, cudaMemcpyHostToDevice);
    sampling = {};
    sampling.readMode = cudaReadModeNormalizedFloat;
    show(bytes, 5, resource, sampling);
    cudaFree(resource.res.linear.devPtr);
    cudaFree(out);
}
