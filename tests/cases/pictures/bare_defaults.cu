// Correct kernels raise nothing under the sizes that gridlens chooses.
#define N 24
__global__ void grey(unsigned char* out, const unsigned char* rgb, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < height && x < width) out[y * width + x] = rgb[(y * width + x) * 3] + rgb[(y * width + x) * 3 + 2];
}
__global__ void product(const float* a, const float* b, float* c, int rows_a, int cols_a, int cols_b) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y >= rows_a || x >= cols_b) return;
  for (int k = 0; k < cols_a; k++) c[y * cols_b + x] += a[y * cols_a + k] * b[k * cols_b + x];
}
__global__ void apply(const float* a, const float* v, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int k = 0; k < n; k++) out[i] += a[i * n + k] * v[k];
}
__global__ void flip(const float* in, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < N && y < N) out[x * N + y] = in[y * N + x];
}
__global__ void differences(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i + 1] - in[i];
}
