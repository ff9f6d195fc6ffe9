// Runs a workload of programs/kernels.cu as a plain loop, or through OpenCL. Prints its result and median seconds.
// Usage: gridlens-bench-peer NAME LAUNCHES [KERNELS.cl]
#include "bench/programs/workloads.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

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

void blur(const float* a, float* out, int n) {
    for (int y = 0; y < n; ++y) {
        for (int x = 0; x < n; ++x) {
            float sum = 0;
            int count = 0;
            for (int row = y - 1; row <= y + 1; ++row) {
                for (int column = x - 1; column <= x + 1; ++column) {
                    if (column < 0 || column >= n || row < 0 || row >= n) continue;
                    sum += a[row * n + column];
                    ++count;
                }
            }
            out[y * n + x] = sum / static_cast<float>(count);
        }
    }
}

void nbody(const Body* bodies, Body* out, int n) {
    for (int i = 0; i < n; ++i) {
        const Body own = bodies[i];
        Body pull{};
        for (int j = 0; j < n; ++j) {
            const Body other = bodies[j];
            const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            const float closeness = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 1);
            const float strength = other.mass * closeness * closeness * closeness;
            pull = {pull.x + dx * strength, pull.y + dy * strength, pull.z + dz * strength, 0};
        }
        out[i] = pull;
    }
}

void run_loop(const std::string& name, const float* __restrict a, const float* __restrict b, float* __restrict out,
              int n) {
    if (name == "add") {
        for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
    } else if (name == "reduce" || name == "shuffle") {
        for (int block = 0; block < n / 256; ++block) {
            for (int i = 0; i < 256; ++i) out[block] += a[block * 256 + i];
        }
    } else if (name == "matmul" || name == "naive") {
        for (int row = 0; row < n; ++row) {
            for (int column = 0; column < n; ++column) {
                for (int k = 0; k < n; ++k) out[row * n + column] += a[row * n + k] * b[k * n + column];
            }
        }
    } else if (name == "blur") {
        blur(a, out, n);
    } else if (name == "nbody") {
        nbody(reinterpret_cast<const Body*>(a), reinterpret_cast<Body*>(out), n);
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

/// A failure anywhere shows as a wrong result. The handles last until the process ends.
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
    work.print_result();
    std::printf("%.9f\n", seconds);
}
