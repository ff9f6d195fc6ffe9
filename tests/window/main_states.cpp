#include "tests/window/main_states.h"

#include "sim/os/resources.h"

namespace gridlens::testing {
namespace {

const std::map<std::string, std::string> programs{
    {"scale.cuh", "#define SCALE 3\n"},
    {"own.cu", R"(#include <cstdio>
#include "scale.cuh"
#define N 70
__global__ void turn(int* data, int n) {
  __shared__ int tile[4];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i * SCALE;
  __syncthreads();
  if (i < n) data[i + 1] = tile[3 - threadIdx.x];
}
__global__ void square(int* data, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < side && y < side) data[y * side + x] += x;
}
int main() {
  int* data;
  cudaMalloc(&data, N * sizeof(int));
  turn<<<18, 4>>>(data, N);
  square<<<dim3(2, 2), dim3(4, 4)>>>(data, 7);
  printf("done\n");
}
)"},
    {"bare.cu", R"(__global__ void add(float* out, const float* in, int n, float by) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + by;
}
__global__ void count(int* total, bool twice) { *total += twice ? 2 : 1; }
)"},
    {"broken.cu", "__global__ void k(int* out) { out[0] = missing; }\n"},
    {"waiting.cu", R"(#include <cstdio>
__global__ void fill(int* out) { out[threadIdx.x] = 1; }
int main() {
  int* out;
  cudaMalloc(&out, 16);
  while (getchar() != EOF) puts("more?");
  fill<<<1, 4>>>(out);
}
)"},
    {"usage.cu", "#include <cstdio>\nint main(int argc, char**) { return puts(\"Usage: a N\"); }\n"}};

const std::string saved_trace = "saved.gltrace";

} // namespace

const std::vector<MainState>& main_states() {
    static const std::vector<MainState> states{
        {"lesson", {}, "", "next lesson"},
        {"later lesson", {command::find_lessons().at(1).path}, "", "previous lesson"},
        {"exercise", {resource_folder() / "lessons/32_reverse.cu"}, "", "show solution"},
        {"own file", {"own.cu"}, "", "finding 0"},
        {"bare kernel", {"bare.cu", "--kernel", "add", "--grid", "2", "--block", "8"}, "", "kernels"},
        {"compile error", {"broken.cu"}, "", "diagnostic 0"},
        {"no arguments", {"usage.cu"}, "", "run with arguments"},
        {"running", {"waiting.cu"}, "", "end input"},
        {"compare", {"own.cu"}, "c", "element 1 "},
        {"cost of a warp", {"own.cu"}, "m", "cost block on"},
        {"present", {"own.cu"}, "p", "all keys"},
        {"trace", {saved_trace}, "", "A saved run"}};
    return states;
}

Words state_files() {
    Words names{saved_trace};
    for (const auto& [name, text] : programs) names.push_back(name);
    return names;
}

void enter_state(Puppet& puppet, const MainState& state) {
    for (const auto& [name, text] : programs) puppet.write(name, text);
    static const std::string trace = [] {
        run_gridlens({"run", "own.cu", "--save", saved_trace}, {.folder = std::filesystem::current_path()});
        return read_file(saved_trace);
    }();
    puppet.write(saved_trace, trace);
    puppet.restart(state.arguments);
    for (const char letter : state.keys) {
        puppet.key({view::Key::Character, static_cast<char32_t>(letter)});
        puppet.settle();
    }
    if (!puppet.shows(state.proof))
        throw std::runtime_error("this is not the state " + state.name + '\n' + puppet.ui().description());
}

} // namespace gridlens::testing
