// cuRAND's distributions and jumps in a kernel, and its order from the host. Normal numbers agree to about 6 digits.
#include <curand_kernel.h>

template <class State>
__global__ void draw(unsigned long long sequence, unsigned long long offset) {
    State state;
    curand_init(0x123456789abull, sequence, offset, &state);
    printf("%u ", curand(&state));
    printf("%.9g ", curand_uniform(&state));
    printf("%.17g ", curand_uniform_double(&state));
    for (int i = 0; i < 3; ++i) printf("%.3f ", curand_normal(&state));
    for (int i = 0; i < 3; ++i) printf("%.10f ", curand_normal_double(&state));
    skipahead(1000003ull, &state);
    skipahead_sequence(70000ull, &state);
    printf("%u\n", curand(&state));
}

int main() {
    draw<curandState><<<1, 1>>>(0, 0);
    draw<curandState><<<1, 1>>>(0xfedcba9876543210ull, 0x8123456789abcdefull);
    draw<curandStatePhilox4_32_10_t><<<1, 1>>>(5, 1026);
    cudaDeviceSynchronize();

    const int n = 9000;
    double* doubles;
    cudaMallocManaged(&doubles, n * sizeof(double));
    float* floats = (float*)doubles;
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(generator, 9);
    curandSetGeneratorOffset(generator, 5000);
    curandGenerateUniform(generator, floats, n);
    cudaDeviceSynchronize();
    printf("%.9g %.9g %.9g\n", floats[0], floats[1], floats[n - 1]);
    curandGenerateNormal(generator, floats, n, 1, 2);
    cudaDeviceSynchronize();
    printf("%.3f %.3f %.3f\n", floats[0], floats[1], floats[n - 1]);
    curandGenerateUniformDouble(generator, doubles, n);
    cudaDeviceSynchronize();
    printf("%.17g %.17g\n", doubles[0], doubles[n - 1]);
    curandSetPseudoRandomGeneratorSeed(generator, 10);
    curandGenerateLogNormalDouble(generator, doubles, n, 0.5, 0.25);
    cudaDeviceSynchronize();
    printf("%.10f %.10f\n", doubles[0], doubles[n - 1]);
    curandDestroyGenerator(generator);
    cudaFree(doubles);
}
