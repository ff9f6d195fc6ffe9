// The references of CUDA 11, bound to plain memory and to an array. A mode that is set after binding counts.
#include <cstdio>

texture<int> numbers;
texture<float, 2, cudaReadModeElementType> picture;

__global__ void neighbours(float* out) {
    int i = threadIdx.x;
    out[i] = tex1Dfetch(numbers, i + 1) + tex2D(picture, i * 0.5f, 0.5f);
}

int main() {
    int host[4] = {100, 200, 300, 400}, *device;
    float row[2] = {2, 4}, *out;
    cudaMalloc(&device, sizeof host);
    cudaMallocManaged(&out, 4 * sizeof(float));
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    cudaBindTexture(NULL, numbers, device, sizeof host);
    cudaArray* array;
    cudaMallocArray(&array, &picture.channelDesc, 2, 1);
    cudaMemcpyToArray(array, 0, 0, row, sizeof row, cudaMemcpyHostToDevice);
    cudaBindTextureToArray(picture, array);
    picture.filterMode = cudaFilterModeLinear;
    neighbours<<<1, 4>>>(out);
    cudaDeviceSynchronize();
    printf("%g %g %g %g\n", out[0], out[1], out[2], out[3]);
    cudaUnbindTexture(numbers);
    cudaFree(device), cudaFree(out), cudaFreeArray(array);
}
