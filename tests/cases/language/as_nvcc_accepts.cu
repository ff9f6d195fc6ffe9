// Code that nvcc builds and plain Clang refuses or reads differently. nvcc includes stdlib.h, string.h and math.h.
#include <stdio.h>

struct Counter {
    __host__ __device__ Counter(int start);
    __device__ int next();
    int value;
};
Counter::Counter(int start) : value(start) {}
int Counter::next() { return ++value; }

__device__ int twice(int x);
int twice(int x) { return 2 * x; }

__device__ int min(int a, int b, int c) { return min(a, min(b, c)); }

template <class T> struct Shape { __device__ T area() const; T side; };
template <class T> T Shape<T>::area() const { return side * side; }

struct Point { int x = 1, y = 2; };
__constant__ const int offsets[] = {0, 0, 3};
__host__ __device__ int roll() { return rand() % 1; }

__global__ void fill(int *out, int n)
{
    __device__ __shared__ int staged[4];
    __shared__ Point points[4];
    uint3 me = threadIdx;
    points[me.x].x = me.x;
    const dim3 &size = blockDim;
#pragma unroll
    staged[me.x] = twice(Counter(points[me.x].x).next()) + Shape<int>{2}.area();
    if (me.x < n) out[me.x] = min(staged[me.x], 100, 10 * size.x);
}

int report(int value) { printf("%d\n", value); }

int main()
{
    int n = atoi("4");
    int values[n] = {0}, *out;
    float scale[] = {n, sqrt(n)};
    char *name = "fill";
    cudaMalloc(&out, sizeof values);
    fill<<<1, {n, 1, 1}>>>(out, n);
    report(values[3] + strlen(name) + scale[1] + offsets[n / 2] + roll());
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    for (int value : values) report(value);
}
