// Kernels of a usual course, each with another shape of access.
#include <cstdio>
#include <vector>

__global__ void blur(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1) out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

__global__ void laplace(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4 * in[i];
}

__global__ void saxpy(const float* x, float* y, int n) {
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += 2 * x[i];
}

__global__ void sum_chunks(const float* in, float* out, int chunk) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < chunk; ++k) sum += in[i * chunk + k];
    out[i] = sum;
}

__global__ void look_up(const int* index, const float* table, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = table[index[i]];
}

template <int Unroll>
__global__ void sparse_rows(const int* starts, const int* index, const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, end = starts[row + 1];
    float sum = 0;
#pragma unroll Unroll
    for (int at = starts[row]; at < end; ++at) sum += x[index[at]];
    y[row] = sum;
}

__global__ void to_grey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * width + x;
    if (x < width && y < height) grey[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
}

__global__ void scan_up_and_down(const int* in, int* out) {
    __shared__ int tree[512];
    int t = threadIdx.x;
    tree[t] = in[t];
    tree[t + 256] = in[t + 256];
    for (int step = 1; step <= 256; step *= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * step - 1;
        if (i < 512) tree[i] += tree[i - step];
    }
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * step - 1;
        if (i + step < 512) tree[i + step] += tree[i];
    }
    __syncthreads();
    out[t] = tree[t];
    out[t + 256] = tree[t + 256];
}

__global__ void bitonic(const int* in, int* out) {
    __shared__ int keys[128];
    int t = threadIdx.x;
    keys[t] = in[t];
    for (int size = 2; size <= 128; size *= 2) {
        for (int step = size / 2; step > 0; step /= 2) {
            __syncthreads();
            if ((t ^ step) < t) continue;
            int own = keys[t], other = keys[t ^ step];
            if ((own > other) == ((t & size) == 0)) {
                keys[t] = other;
                keys[t ^ step] = own;
            }
        }
    }
    __syncthreads();
    out[t] = keys[t];
}

__global__ void transpose_doubles(const double* in, double* out, int n) {
    __shared__ double tile[16][18];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x];
    __syncthreads();
    out[(blockIdx.x * 16 + y) * n + blockIdx.y * 16 + x] = tile[x][y];
}

__global__ void turn_volume(const short* in, short* out, int side) {
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 2 + threadIdx.y, z = blockIdx.z * 6 + threadIdx.z;
    out[(x * side + z) * side + y] = in[(z * side + y) * side + x];
}

struct Point { float x, y, z; };

__global__ void reverse_points(const Point* in, Point* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[n - 1 - i];
}

template <class T>
T* on_device(const std::vector<T>& values) {
    T* copy;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

int main() {
    const int count = 1 << 15;
    std::vector<int> scattered(count), offsets(257);
    for (unsigned i = 0; i < count; ++i) scattered[i] = i * i * 2654435761u >> 22;
    for (int row = 0; row < 256; ++row) offsets[row + 1] = offsets[row] + scattered[row] % 13;
    int *index = on_device(scattered), *starts = on_device(offsets);
    float *in = on_device(std::vector<float>(count)), *out = on_device(std::vector<float>(count));
    unsigned char* grey = on_device(std::vector<unsigned char>(count));
    blur<<<8, 128>>>(in, out, 1000);
    laplace<<<dim3(4, 13), dim3(32, 8)>>>(in, out, 100);
    saxpy<<<3, 96>>>(in, out, 10007);
    sum_chunks<<<4, 64>>>(in, out, 6);
    look_up<<<4, 256>>>(index, in, out);
    sparse_rows<1><<<2, 128>>>(starts, index, in, out);
    to_grey<<<dim3(5, 4), dim3(16, 16)>>>((unsigned char*)in, grey, 76, 62);
    scan_up_and_down<<<1, 256>>>(index, (int*)out);
    bitonic<<<1, 128>>>(index, (int*)out);
    transpose_doubles<<<dim3(4, 4), dim3(16, 16)>>>((double*)in, (double*)out, 64);
    turn_volume<<<dim3(3, 12, 4), dim3(8, 2, 6)>>>((short*)in, (short*)out, 24);
    reverse_points<<<4, 128>>>((Point*)in, (Point*)out, 500);
    sparse_rows<4><<<2, 128>>>(starts, index, in, out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(index); cudaFree(starts); cudaFree(in); cudaFree(out); cudaFree(grey);
}
