// The weights, in 256ths, that trilinear filtering gives each corner of a cube. They are not the plain products.
#include <cstdio>

__global__ void weigh(cudaTextureObject_t cube, int* out) {
    const int places[4][3] = {{107, 255, 184}, {60, 24, 102}, {171, 102, 239}, {138, 217, 107}};
    const int* at = places[threadIdx.x];
    out[threadIdx.x] = 256 * tex3D<float>(cube, 0.5f + at[0] / 256.0f, 0.5f + at[1] / 256.0f, 0.5f + at[2] / 256.0f);
}

int main() {
    int* out;
    cudaMallocManaged(&out, 4 * sizeof(int));
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(2, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMalloc3DArray(&copy.dstArray, &format, copy.extent);
    cudaResourceDesc resource = {};
    resource.res.array.array = copy.dstArray;
    cudaTextureDesc sampling = {};
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t cube;
    cudaCreateTextureObject(&cube, &resource, &sampling, nullptr);
    for (int corner = 0; corner < 8; ++corner) {
        float texels[8] = {};
        texels[corner] = 1;
        copy.srcPtr = make_cudaPitchedPtr(texels, 2 * sizeof(float), 2, 2);
        cudaMemcpy3D(&copy);
        weigh<<<1, 4>>>(cube, out);
        cudaDeviceSynchronize();
        printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
    }
    cudaDestroyTextureObject(cube);
    cudaFreeArray(copy.dstArray);
    cudaFree(out);
}
