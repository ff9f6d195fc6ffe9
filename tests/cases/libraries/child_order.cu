// Children of children, a template and a struct among the arguments, and a tail launch that waits for them all.
#include <cstdio>

struct Span {
    short first;
    double* values;
};

template <int Step>
__global__ void add(char scale, Span span) {
    span.values[span.first + threadIdx.x] += Step * scale;
}

__global__ void report(const double* values) { printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]); }

__global__ void descend(double* values, int depth) {
    if (depth == 0) report<<<1, 1, 0, cudaStreamTailLaunch>>>(values);
    add<10><<<1, 4 - depth>>>(depth + 1, Span{short(depth), values});
    if (depth < 3) descend<<<1, 1>>>(values, depth + 1);
}

int main() {
    double* values;
    cudaMalloc(&values, 4 * sizeof(double));
    cudaMemset(values, 0, 4 * sizeof(double));
    descend<<<1, 1>>>(values, 0);
    cudaDeviceSynchronize();
    cudaFree(values);
}
