#include "tests/cuda/kernel_generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace gridlens::testing {
namespace {

constexpr const char* host_helpers = R"(
unsigned *in, *out, *bins, *host;
void prepare(int n) {
    host = (unsigned*)malloc(4 * (n + 64));
    for (int i = 0; i < n; ++i) host[i] = i * 2654435761u >> 7;
    cudaMalloc(&in, 4 * n);
    cudaMalloc(&out, 4 * n);
    cudaMalloc(&bins, 4 * 64);
    cudaMemcpy(in, host, 4 * n, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, 4 * n);
    cudaMemset(bins, 0, 4 * 64);
}
void report(const char* name, int n) {
    int error = cudaGetLastError();
    cudaMemcpy(host, out, 4 * n, cudaMemcpyDeviceToHost);
    cudaMemcpy(host + n, bins, 4 * 64, cudaMemcpyDeviceToHost);
    unsigned long long sum = 0;
    for (int i = 0; i < n + 64; ++i) sum = (sum ^ host[i]) * 1099511628211ull;
    printf("%s %d %016llx\n", name, error, sum);
    cudaFree(in);
    cudaFree(out);
    cudaFree(bins);
    free(host);
}
)";

/// In the text, t is the thread, T the block's size, r the round, v the thread's own value and s the block's.
/// Each statement that touches shared memory ends in a barrier, so that they can follow each other in any order.
class KernelWriter {
public:
    explicit KernelWriter(std::uint32_t seed) : random_(seed) {}

    std::string kernel(const std::string& name, const GeneratedLaunch& launch) {
        launch_ = launch;
        return fmt::format(
            "__global__ void {}(const unsigned* in, unsigned* out, unsigned* bins, int n, int rounds) {{\n"
            "const unsigned T = {}, t = threadIdx.x;\nint i = blockIdx.x * blockDim.x + threadIdx.x;\n{}}}\n",
            name, launch.block_threads, body());
    }

private:
    std::uint32_t below(std::uint32_t limit) { return random_() % limit; }

    /// Fills {0} with a condition that splits warps, {1} with a small number and {2} with a power of two.
    std::string one_of(const std::vector<const char*>& forms) {
        static const std::vector<const char*> conditions{"t % 2 == r % 2",    "v % 3 == 0", "t < T / 2 + r % 7",
                                                         "(v >> 5 & 1) != 0", "t % 32 < 5", "(t + r) % 5 != 0"};
        const char* form = forms[below(forms.size())];
        const char* condition = conditions[below(conditions.size())];
        const std::uint32_t number = 1 + below(13), power = 1U << below(5);
        return fmt::format(fmt::runtime(form), condition, number, power) + "\n";
    }

    std::string own_statement() {
        return one_of({"v = v * 1664525u + {1};", "if ({0}) v ^= v >> {1}; else v += t * {2};",
                       "for (unsigned k = 0; k < (v + t) % 4; ++k) v += k * {1} + 4;",
                       "if ({0}) v += in[(i * {1} + r) % n];", "if ({0}) atomicAdd(&bins[v % 64], v);"});
    }

    std::string block_statement() {
        return one_of({"if (t % 2 == r % 2 && t + 1 < T && s[t] > s[t + 1]) {{ unsigned w = s[t]; s[t] = s[t + 1]; s[t "
                       "+ 1] = w; }}",
                       "{{ unsigned d = 1u << r % 6, w = 0; if (t >= d) w = s[t - d]; __syncthreads(); if (t >= d) "
                       "s[t] += w; }}",
                       "{{ unsigned p = t ^ 1u << r % 7; if (p > t && p < T && (s[t] > s[p]) == ((t & {2}) == 0)) "
                       "{{ unsigned w = s[t]; s[t] = s[p]; s[p] = w; }} }}",
                       "{{ unsigned d = T >> (1 + r % 5); if (t < d) s[t] += s[t + d]; }}",
                       "if ({0}) s[t] += v; __syncthreads(); v += s[(t * {1} + r) % T];",
                       "if ({0}) atomicAdd(&tally[v % 8], v); __syncthreads(); v ^= tally[t % 8];",
                       "if ({0}) atomicMax(&s[v % T], v); __syncthreads(); if (t % 3 == 0) v += s[T - 1 - t];"}) +
               "__syncthreads();\n";
    }

    std::string warp_statement() {
        return one_of({"v += __shfl_xor_sync(~0u, v, {2});", "v ^= __shfl_down_sync(~0u, v, {1});",
                       "v += __shfl_up_sync(~0u, v, {2}, 16);", "v += __shfl_sync(~0u, v, (t * {1} + r) % 32);",
                       "v += __ballot_sync(~0u, {0});", "v += __syncthreads_count({0});",
                       "v += __syncthreads_or({0}) + __syncthreads_and(v != {1});",
                       "if (t % 32 < 16) v += __shfl_xor_sync(0xffff, v, {2} % 16);",
                       "s[t] += v; __syncwarp(); v ^= s[t ^ {2}]; __syncthreads();"});
    }

    std::string statements(std::uint32_t count, bool may_nest) {
        std::string text;
        for (std::uint32_t made = 0; made < count; ++made) {
            const std::uint32_t choice = below(10);
            if (choice < 3) {
                text += own_statement();
            } else if (choice < 6 && launch_.body == KernelBody::Warps) {
                text += warp_statement();
            } else if (choice == 9 && may_nest) {
                text +=
                    one_of({"if ((blockIdx.x + r) % 3 != 0) {{", "for (unsigned j = 0; j <= blockIdx.x % 2; ++j) {{"});
                text += statements(2, false) + "}\n";
            } else {
                text += block_statement();
            }
        }
        return text;
    }

    std::string body() {
        if (launch_.body == KernelBody::Short)
            return "if (i >= n) return;\nunsigned r = rounds, v = in[i];\n" +
                   one_of({"if ({0}) out[i] = v + {1};", "out[n - 1 - i] = {0} ? v : {1};"});
        if (launch_.body == KernelBody::Scatter)
            return "if (i < n) { unsigned v = in[i]; atomicAdd(&out[v * v % n], v); }\n";

        std::string text = "__shared__ unsigned s[T], tally[8];\nunsigned v = i < n ? in[i] : t;\n"
                           "s[t] = v;\nif (t < 8) tally[t] = 0;\n__syncthreads();\n";
        for (int array = 0; launch_.body == KernelBody::ManyBuffers && array < 36; ++array) {
            text += fmt::format("__shared__ unsigned a{0}[1];\nif (t == 0) a{0}[0] = v;\n__syncthreads();\n"
                                "if (t < {0} % 2) v += a{0}[0];\n",
                                array);
        }
        text += "for (unsigned r = 0; r < rounds; ++r) {\n" + block_statement();
        text += statements(launch_.body == KernelBody::Long ? 28 : 1 + below(4), true);
        return text + "}\nif (i < n) out[i] = v + 31 * s[t];\n";
    }

    std::mt19937 random_;
    GeneratedLaunch launch_;
};

} // namespace

std::string generate_program(std::uint32_t seed, const std::vector<GeneratedLaunch>& launches) {
    KernelWriter writer(seed);
    std::string kernels = "#include <stdio.h>\n#include <stdlib.h>\n", calls;
    for (std::size_t number = 0; number < launches.size(); ++number) {
        const GeneratedLaunch& launch = launches[number];
        const std::string name = fmt::format("k{}_{}", seed, number);
        kernels += writer.kernel(name, launch);
        calls += fmt::format("for (int pass = 0; pass < {5}; ++pass) {{ prepare({3}); "
                             "{0}<<<{1}, {2}>>>(in, out, bins, {3}, {4}); report(\"{0}\", {3}); }}\n",
                             name, launch.blocks, launch.block_threads,
                             launch.blocks * launch.block_threads - number % 7, launch.rounds, launch.times);
    }
    return kernels + host_helpers + "int main() {\n" + calls + "}\n";
}

} // namespace gridlens::testing
