// Runs a workload of programs/kernels.cu as a plain loop, or through OpenCL. Prints its checksum and median seconds.
// Usage: gridlens-bench-peer NAME LAUNCHES [KERNELS.cl]
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Workload {
    explicit Workload(const std::string& its_name) : name(its_name), is_square(name == "matmul" || name == "stencil") {
        if (name == "add") n = 1000003;
        if (is_square) n = name == "matmul" ? 256 : 1024;
        for (unsigned i = 0; i < static_cast<unsigned>(is_square ? n * n : n); ++i) {
            a.push_back(static_cast<float>(i * 2654435761U >> 28));
            b.push_back(static_cast<float>(i * 2246822519U >> 28));
        }
        out.resize(a.size());
    }

    std::string name;
    bool is_square;
    int n = 1 << 20;
    std::vector<float> a, b, out;
};

double median_seconds(int launches, auto clear, auto launch) {
    std::vector<double> seconds;
    for (int count = 0; count < launches; ++count) {
        clear();
        const auto start = std::chrono::steady_clock::now();
        launch();
        seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
}

/// The inputs are small whole numbers, so sums are exact in any order.
void run_loop(const std::string& name, const float* __restrict a, const float* __restrict b, float* __restrict out,
              int n) {
    if (name == "add") {
        for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
    } else if (name == "reduce") {
        for (int block = 0; block < n / 256; ++block) {
            for (int i = 0; i < 256; ++i) out[block] += a[block * 256 + i];
        }
    } else if (name == "matmul") {
        for (int row = 0; row < n; ++row) {
            for (int k = 0; k < n; ++k) {
                for (int column = 0; column < n; ++column) out[row * n + column] += a[row * n + k] * b[k * n + column];
            }
        }
    } else if (name == "stencil") {
        for (int y = 1; y < n - 1; ++y) {
            for (int i = y * n + 1; i < y * n + n - 1; ++i)
                out[i] = a[i - 1] + a[i + 1] + a[i - n] + a[i + n] - 4 * a[i];
        }
    } else {
        std::array<int, 256> bins{};
        for (int i = 0; i < n; ++i) ++bins[static_cast<int>(a[i]) * 16 + static_cast<int>(b[i])];
        std::ranges::transform(bins, out, [](int count) { return std::bit_cast<float>(count); });
    }
}

/// A failure anywhere shows as a wrong checksum. The handles last until the process ends.
double run_opencl(Workload& work, int launches, const char* path) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    const std::string source = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, work.name.c_str(), nullptr);

    const std::size_t bytes = work.out.size() * sizeof(float);
    cl_mem buffer = nullptr;
    cl_uint argument = 0;
    for (std::vector<float>* values : {&work.a, &work.b, &work.out}) {
        buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values->data(), nullptr);
        clSetKernelArg(kernel, argument++, sizeof(cl_mem), &buffer);
    }
    clSetKernelArg(kernel, argument, sizeof work.n, &work.n);
    const std::size_t side = (static_cast<std::size_t>(work.n) + 255) / 256 * 256;
    const std::array<std::size_t, 2> global{side, side}, local{work.is_square ? 16U : 256U, 16};
    const double seconds = median_seconds(
        launches, [&] { clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, work.out.data(), 0, nullptr, nullptr); },
        [&] {
            clEnqueueNDRangeKernel(queue, kernel, work.is_square ? 2 : 1, nullptr, global.data(), local.data(), 0,
                                   nullptr, nullptr);
            clFinish(queue);
        });
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, work.out.data(), 0, nullptr, nullptr);
    return seconds;
}

} // namespace

int main(int count, char** words) {
    if (count < 3) return 2;
    Workload work(words[1]);
    const int launches = std::max(1, std::atoi(words[2]));
    const double seconds =
        count > 3 ? run_opencl(work, launches, words[3])
                  : median_seconds(
                        launches, [&] { std::ranges::fill(work.out, 0.0F); },
                        [&] { run_loop(work.name, work.a.data(), work.b.data(), work.out.data(), work.n); });
    unsigned sum = 0;
    for (const float value : work.out) {
        const auto bits = std::bit_cast<unsigned>(value);
        sum = (sum ^ bits ^ bits >> 16) * 16777619U + 1;
    }
    std::printf("%u %.9f\n", sum, seconds);
}
