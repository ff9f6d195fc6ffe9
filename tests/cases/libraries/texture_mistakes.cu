// A texture whose array was never filled, and one that has been destroyed. Copying a cuRAND state is no mistake.
#include <curand_kernel.h>

__global__ void unset(cudaTextureObject_t line, float* out) { out[threadIdx.x] = tex1D<float>(line, threadIdx.x); }
__global__ void gone(cudaTextureObject_t line, float* out) { out[threadIdx.x] = tex1D<float>(line, threadIdx.x); }
__global__ void seed(curandState* states) { curand_init(1, threadIdx.x, 0, &states[threadIdx.x]); }
__global__ void draw(curandState* states, float* out) {
    curandState own = states[threadIdx.x];
    out[threadIdx.x] = curand_normal(&own);
    states[threadIdx.x] = own;
}

int main() {
    float* out;
    curandState* states;
    cudaMallocManaged(&out, 8 * sizeof(float));
    cudaMalloc(&states, 8 * sizeof(curandState));
    seed<<<1, 8>>>(states);
    draw<<<1, 8>>>(states, out);
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 8);
    cudaTextureDesc sampling = {};
    cudaTextureObject_t line;
    cudaCreateTextureObject(&line, &resource, &sampling, nullptr);
    unset<<<1, 8>>>(line, out);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(line);
    gone<<<1, 8>>>(line, out);
    cudaDeviceSynchronize();
}
