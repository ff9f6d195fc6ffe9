// The scopes of atomics and fences, and the memory that printf reads.
#include "tests/simulator/rig.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

namespace gridlens::testing {
namespace {

struct Example {
    const char* body; ///< For two blocks of two threads.
    Verdict verdict;
    const char* says = nullptr; ///< In the one finding; null for none.
};

void check_examples(const std::vector<Example>& examples) {
    std::string source = "#define RAISE(flag) atomicExch(&in[flag], 1);\n"
                         "#define AWAIT(flag) while (atomicAdd(&in[flag], 0) == 0) {}\n";
    for (std::size_t number = 0; number < examples.size(); ++number) {
        source += fmt::format("__global__ void k{}(int* in, int* out, int n) {{ int b = blockIdx.x, t = threadIdx.x, "
                              "i = 2 * b + t; char* text = (char*)out; {} }}\n",
                              number, examples[number].body);
    }
    const Rig rig(source);
    for (std::size_t number = 0; number < examples.size(); ++number) {
        const Example& example = examples[number];
        for (const Engine engine : {Engine::General, Engine::Fast}) {
            INFO(std::string(example.body));
            const LaunchOutcome got =
                rig.launch(fmt::format("k{}", number), {2}, {2}, Numbers(4), Numbers(4), 0, {.engine = engine}).outcome;
            CHECK(name_of(got.launch.order.verdict) == name_of(example.verdict));
            CHECK(got.findings.size() == (example.says != nullptr ? 1 : 0));
            for (const Finding& finding : got.findings)
                CHECK_MESSAGE((example.says != nullptr && finding.message.find(example.says) != std::string::npos),
                              finding.message);
        }
    }
}

TEST_CASE("an atomic of block scope is atomic within its block only") {
    using enum Verdict;
    check_examples({
        {"atomicAdd_block(&out[b], 1);", Independent},
        {"atomicAdd_system(out, 1);", Atomics},
        {"atomicAdd_block(&out[b], 1); atomicAdd(&out[2], 1);", Atomics},
        {"atomicMax_block(out, i);", Conflict, "_block"},
        {"atomicInc_block((unsigned*)out, 9);", Conflict, "_block"},
        {"atomicCAS_block(out, 0, 1);", Conflict, "_block"},
        {"atomicExch_block((float*)out, 1.0f);", Conflict, "_block"},
        {"if (b == 0) atomicAdd_block(out, 1); atomicAdd(out, 1);", Conflict, "_block"},
        {"if (b == 1) atomicAdd_block(out, 1); else atomicAdd(out, 1);", Conflict, "_block"},
        {"__threadfence(); atomicAdd_block(out, 1);", Conflict, "_block"},
        {"if (b == 0) atomicAdd_block(out, 1); else in[t] = *(volatile int*)out;", Conflict, "reads"},
        {"if (i == 0) { atomicAdd_block(out, 1); __threadfence(); RAISE(0) } if (i == 2) { AWAIT(0) "
         "atomicAdd_block(out, 1); }",
         Atomics},
    });
}

TEST_CASE("a fence of block scope hands data to its own block only") {
    using enum Verdict;
    check_examples({
        {"if (i == 0) { out[0] = 1; __threadfence_block(); RAISE(0) } if (i == 1) { AWAIT(0) out[1] = out[0]; }",
         Independent},
        {"if (i == 0) { out[0] = 1; __threadfence_block(); RAISE(0) } if (i == 2) { AWAIT(0) out[1] = out[0]; }",
         Conflict, "reads"},
        {"if (i == 0) { __threadfence(); out[0] = 1; __threadfence_block(); RAISE(0) } if (i == 2) { AWAIT(0) out[1] = "
         "out[0]; }",
         Conflict, "reads"},
        {"if (i == 0) { out[0] = 1; __threadfence(); __threadfence_block(); RAISE(0) } if (i == 2) { AWAIT(0) out[1] = "
         "out[0]; }",
         Atomics},
        {"if (i == 1) out[0] = 1; __threadfence(); __syncthreads(); __threadfence_block(); __syncthreads(); "
         "if (i == 0) RAISE(0) if (i == 2) { AWAIT(0) out[1] = out[0]; }",
         Atomics},
        {"if (i == 0) { out[0] = 1; __threadfence_block(); RAISE(0) } if (i == 1) { AWAIT(0) __threadfence(); RAISE(1) "
         "} "
         "if (i == 2) { AWAIT(1) out[1] = out[0]; }",
         Atomics},
        {"if (i == 0) { out[0] = 1; __threadfence(); RAISE(0) } if (i == 1) { AWAIT(0) __threadfence_block(); RAISE(1) "
         "} "
         "if (i == 2) { AWAIT(1) out[1] = out[0]; }",
         Conflict, "reads"},
    });
}

TEST_CASE("printf reads its strings as any other code would") {
    using enum Verdict;
    check_examples({
        {R"(if (i == 0) text[0] = 'a'; if (i == 2) printf("%s", text);)", Conflict, "reads"},
        {R"(if (i == 0) printf("%s", text); if (i == 2) text[0] = 'a';)", Conflict, "reads"},
        {R"(if (i == 0) text[0] = 'a'; if (i == 2) printf(text);)", Conflict, "reads"},
        {R"(if (i == 0) text[1] = 'a'; if (i == 2) printf("%s", text);)", Independent},
        {R"(text[i] = 'a'; printf("%.1s", text + i);)", Independent},
        {R"(__shared__ char s[2]; s[t] = 0; printf("%s", s);)", Independent, "__syncthreads"},
        {R"(__shared__ char s[2]; s[t] = 0; __syncthreads(); printf("%s", s);)", Independent},
        {R"(__shared__ char s[2]; printf("%s", s);)", Independent, "set"},
        {R"(if (i == 0) { text[15] = 'a'; printf("%s", text + 15); })", Unchecked, "reads out[4]"},
        {R"(char own[2] = {'a', 0}; printf("%s %s %s", own, "literal", (char*)nullptr);)", Independent},
    });
}

} // namespace
} // namespace gridlens::testing
