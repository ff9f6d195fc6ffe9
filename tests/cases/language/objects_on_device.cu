// Virtual functions, new and delete, function pointers, and the standard library's constexpr functions in a kernel.
#include <assert.h>
#include <algorithm>
#include <array>
#include <cuComplex.h>
#include <math_constants.h>

struct Shape {
    __device__ virtual float area() const = 0;
    __device__ virtual ~Shape() {}
};

struct Circle : Shape {
    __device__ explicit Circle(float radius) : radius(radius) {}
    __device__ float area() const override { return CUDART_PI_F * radius * radius; }
    float radius;
};

typedef int (*Operation)(int);
__device__ int square(int x) { return x * x; }
__device__ Operation chosen = square;

__global__ void use(Operation operation, std::array<int, 3> numbers)
{
    Shape *shape = new Circle(2);
    assert(shape->area() == 4 * CUDART_PI_F);
    delete shape;

    assert(operation(std::max(numbers[threadIdx.x], 2)) == (threadIdx.x == 2 ? 9 : 4));
    cuComplex product = cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, 4));
    assert(cuCrealf(product) == -5 && cuCimagf(product) == 10);
}

int main()
{
    Operation operation;
    cudaMemcpyFromSymbol(&operation, chosen, sizeof operation);
    use<<<1, 3>>>(operation, {1, 2, 3});
    return cudaDeviceSynchronize() != cudaSuccess;
}
