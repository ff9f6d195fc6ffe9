#include "app/session/new_program.h"

#include "sim/text/file_kind.h"

namespace gridlens::view {

std::string_view new_program_text() {
    return R"(#include <stdio.h>

__global__ void twice(
    const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x
        + threadIdx.x;
  if (i < n) {
    out[i] = 2 * in[i];
  }
}

int main() {
  int n = 10;
  int *in, *out;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMallocManaged(&out, n * sizeof(int));
  for (int i = 0; i < n; i++) in[i] = i;

  int threads = 4;
  int blocks = (n + threads - 1) / threads;
  twice<<<blocks, threads>>>(in, out, n);
  cudaDeviceSynchronize();

  for (int i = 0; i < n; i++)
    printf("%d ", out[i]);
  printf("\n");
  cudaFree(in);
  cudaFree(out);
}
)";
}

bool can_be_new_program(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    return file_kind(path) == FileKind::Cuda && fs::symlink_status(path, ignored).type() == fs::file_type::not_found &&
           fs::is_directory(fs::absolute(path, ignored).parent_path(), ignored);
}

} // namespace gridlens::view
