// Seeded kernels of nested loops and branches, counted by both engines and by a plain model: a warp as a set of threads
// that walks the statements together.
#include "tests/simulator/rig.h"
#include "tests/support/report.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <set>

namespace gridlens::testing {
namespace {

struct Variables {
    int x = 0, y = 0, t = 0, block = 0;
    std::array<int, 3> k{};
};

struct Formula {
    std::array<int, 7> factors{}; ///< Of x, y, t, the block and each loop's k.
    int constant = 0, divisor = 1, modulus = 0;

    int value(const Variables& of) const {
        const std::array terms{of.x, of.y, of.t, of.block, of.k[0], of.k[1], of.k[2]};
        int sum = constant;
        for (std::size_t term = 0; term < terms.size(); ++term) sum += factors[term] * terms[term];
        return modulus == 0 ? sum : sum / divisor % modulus;
    }
    std::string text() const {
        constexpr std::array names{"x", "y", "t", "block", "k0", "k1", "k2"};
        std::string sum = std::to_string(constant);
        for (std::size_t term = 0; term < names.size(); ++term) {
            if (factors[term] != 0) sum += fmt::format(" + {} * {}", factors[term], names[term]);
        }
        return modulus == 0 ? sum : fmt::format("({}) / {} % {}", sum, divisor, modulus);
    }
};

struct Access {
    const char *pattern, *key, *unit, *buffer;
    int size, length;
};

constexpr int global_length = 1 << 14;
constexpr std::array accesses{
    Access{"sum += bytes[{}];", "global_reads", "sectors", "bytes", 1, global_length},
    Access{"sum += words[{}];", "global_reads", "sectors", "words", 4, global_length},
    Access{"sum += longs[{}];", "global_reads", "sectors", "longs", 8, global_length},
    Access{"sum += table[{}];", "shared", "wavefronts", nullptr, 4, 1024},
    Access{"sum += fixed[{}];", "constant_reads", "addresses", "fixed", 4, 64},
    Access{"atomicAdd(&counts[{}], 1);", "atomics", "turns", nullptr, 4, 64},
    Access{"out[{}] = sum;", "global_writes", "sectors", nullptr, 4, 0},
};

struct Statement {
    enum Kind { Use, Branch, Loop, Skip, Leave } kind = Use;
    Formula formula;
    const Access* access = nullptr;
    std::vector<Statement> body, otherwise;
    int line = 0;
};

using Warp = std::vector<Variables>;

class Generated {
public:
    explicit Generated(std::uint64_t seed) : dice_(seed) {
        add("__constant__ int fixed[64];");
        std::string launches;
        for (const Dim3 block : {Dim3{64}, {96}, {16, 6}, {32, 2}, {20}, {8, 5}}) {
            launches += fmt::format("k{}<<<{}, dim3({}, {})>>>(bytes, words, longs, counts, out);\n", kernels_.size(),
                                    blocks, block.x, block.y);
            add(fmt::format("__global__ void k{}(char* bytes, int* words, long* longs, int* counts, int* out) {{",
                            kernels_.size()));
            add("__shared__ int table[1024];");
            add("int x = threadIdx.x, y = threadIdx.y, t = y * blockDim.x + x, block = blockIdx.x, sum = 0;");
            add("for (int i = t; i < 1024; i += blockDim.x * blockDim.y) table[i] = i;");
            add("__syncthreads();");
            kernels_.emplace_back(block, statements(0, 0));
            add("}");
        }
        add(fmt::format("template <class T> T* zeros() {{ T* made; cudaMalloc(&made, {0} * sizeof(T)); "
                        "cudaMemset(made, 0, {0} * sizeof(T)); return made; }}",
                        global_length));
        add("int main() { char* bytes = zeros<char>(); long* longs = zeros<long>();");
        add("int *words = zeros<int>(), *counts = zeros<int>(), *out = zeros<int>();\n" + launches + "}");
    }

    std::string source;

    /// By kernel: the report's entry for each line that makes an access, and the times that each element is read.
    std::vector<Json> expected() {
        std::vector<Json> launches;
        for (const auto& [size, body] : kernels_) {
            lines_ = Json::object();
            reads_.clear();
            const int threads = static_cast<int>(size.count()), width = static_cast<int>(size.x);
            for (int block = 0; block < blocks; ++block) {
                for (int first = 0; first < threads; first += 32) {
                    Warp warp, skipped;
                    for (int t = first; t < std::min(first + 32, threads); ++t)
                        warp.push_back({t % width, t / width, t, block});
                    walk(body, warp, 0, skipped);
                }
            }
            launches.push_back({{"lines", lines_}, {"reads", reads_}});
        }
        return launches;
    }

private:
    static constexpr int blocks = 3;

    int add(const std::string& line) {
        source += line + "\n";
        return ++line_count_;
    }

    Formula formula(int loops, int modulus) {
        Formula made{.constant = dice_.between(0, 9), .divisor = dice_.one_of({1, 1, 2, 5}), .modulus = modulus};
        for (int term = 0; term < 4 + loops; ++term) made.factors[term] = dice_.one_of({0, 0, 0, 1, 1, 2, 3, 32});
        return made;
    }

    Statement use(int loops) {
        const Access& access = accesses[dice_.between(0, accesses.size() - 1)];
        const bool needs_modulus = access.length < global_length || dice_.between(0, 2) == 0;
        Statement made{Statement::Use, formula(loops, needs_modulus ? access.length : 0), &access};
        // Each thread writes only its own elements.
        if (access.length == 0) made.formula = {{0, 0, 3, 400}, dice_.between(0, 2)};
        made.line = add(fmt::format(fmt::runtime(access.pattern), made.formula.text()));
        return made;
    }

    std::vector<Statement> statements(int depth, int loops) {
        std::vector<Statement> made;
        for (int count = depth == 0 ? 5 : dice_.between(1, 3); count > 0; --count) {
            const int choice = depth == 3 ? 0 : dice_.between(0, loops > 0 ? 7 : 5);
            if (choice < 3) {
                made.push_back(use(loops));
                continue;
            }
            Statement& next = made.emplace_back(Statement{Statement::Branch, formula(loops, dice_.between(2, 5))});
            if (choice == 3) {
                add(fmt::format("if ({}) {{", next.formula.text()));
                next.body = statements(depth + 1, loops);
                add("} else {");
                next.otherwise = statements(depth + 1, loops);
                add("}");
            } else if (choice < 6) {
                next.kind = Statement::Loop;
                add(fmt::format(fmt::runtime(choice == 4 ? "{{ for (int k{0} = 0; k{0} <= {1}; ++k{0}) {{"
                                                         : "{{ int k{0} = -1; while (++k{0} <= {1}) {{"),
                                loops, next.formula.text()));
                next.body = statements(depth + 1, loops + 1);
                add("} }");
            } else {
                // An access on the way out of a loop is counted where the loop ends, so a break stands alone.
                next.kind = choice == 7 && depth == 1 ? Statement::Leave : Statement::Skip;
                add(fmt::format("if ({} == 0) {};", next.formula.text(),
                                next.kind == Statement::Skip ? "continue" : "break"));
            }
        }
        return made;
    }

    void count(const Statement& statement, const Warp& warp) {
        const Access& access = *statement.access;
        std::map<int, int> lanes_at;
        for (const Variables& thread : warp) ++lanes_at[statement.formula.value(thread)];
        std::set<int> sectors;
        std::map<int, int> words_of_bank;
        int most_lanes = 0, most_words = 0;
        for (const auto& [element, lanes] : lanes_at) {
            sectors.insert(element * access.size / 32);
            most_lanes = std::max(most_lanes, lanes);
            most_words = std::max(most_words, ++words_of_bank[element % 32]);
            if (access.buffer != nullptr) reads_[access.buffer][element] += lanes;
        }
        const std::string unit = access.unit;
        const std::map<std::string, std::size_t> costs{{"sectors", sectors.size()},
                                                       {"wavefronts", most_words},
                                                       {"addresses", lanes_at.size()},
                                                       {"turns", most_lanes}};
        Json& entry = lines_[std::to_string(statement.line)][access.key];
        const auto raise = [&](const std::string& key, std::size_t by) {
            entry[key] = (entry.contains(key) ? entry[key].get<std::size_t>() : 0) + by;
        };
        raise("requests", 1);
        raise("lanes", warp.size());
        raise(unit, costs.at(unit));
        raise("ideal_" + unit, unit == "sectors" ? (lanes_at.size() * access.size + 31) / 32 : 1);
    }

    /// Leaves in `warp` the threads that reach the end, and moves those that `continue` to `skipped`.
    void walk(const std::vector<Statement>& body, Warp& warp, int loops, Warp& skipped) {
        const auto append = [](Warp& to, const Warp& from) { to.insert(to.end(), from.begin(), from.end()); };
        for (const Statement& statement : body) {
            if (warp.empty()) return;
            if (statement.kind == Statement::Use) {
                count(statement, warp);
            } else if (statement.kind == Statement::Loop) {
                Warp inside = warp;
                for (int pass = 0; !inside.empty(); ++pass) {
                    for (Variables& thread : inside) thread.k[loops] = pass;
                    std::erase_if(inside,
                                  [&](const Variables& thread) { return pass > statement.formula.value(thread); });
                    Warp going_on;
                    walk(statement.body, inside, loops + 1, going_on);
                    append(inside, going_on);
                }
            } else {
                Warp zero, others;
                for (const Variables& thread : warp)
                    (statement.formula.value(thread) == 0 ? zero : others).push_back(thread);
                walk(statement.body, others, loops, skipped);
                walk(statement.otherwise, zero, loops, skipped);
                warp = others;
                if (statement.kind != Statement::Leave)
                    append(statement.kind == Statement::Skip ? skipped : warp, zero);
            }
        }
    }

    Dice dice_;
    int line_count_ = 0;
    std::vector<std::pair<Dim3, std::vector<Statement>>> kernels_;
    Json lines_;
    std::map<std::string, std::map<int, int>> reads_;
};

/// The report's cost in the form of Generated::expected.
Json counted(const Json& cost, const std::string& source) {
    const Words texts = split(source, '\n');
    Json lines = Json::object();
    for (const Json& line : cost.at("lines")) {
        if (contains(texts.at(line.at("line").get<std::size_t>() - 1), "table[i] = i")) continue;
        for (const Access& access : accesses) {
            if (line.contains(access.key)) lines[line.at("line").dump()][access.key] = line.at(access.key);
        }
    }
    std::map<std::string, std::map<int, int>> reads;
    for (const auto& [name, buffer] : cost.at("buffers").items()) {
        for (const Json& run : buffer.at("times_read")) {
            for (int element = run.at(0); element < run.at(1); ++element) reads[name][element] = run.at(2);
        }
    }
    return {{"lines", lines}, {"reads", reads}};
}

} // namespace

TEST_CASE("generated kernels cost what a plain model says, on both engines and in any order") {
    const char* wanted = std::getenv("GRIDLENS_COST_SEEDS");
    for (int seed = 1; seed <= (wanted != nullptr ? std::stoi(wanted) : 3); ++seed) {
        Generated generated(seed);
        const std::vector<Json> expected = generated.expected();
        INFO("seed ", seed, "\n", generated.source);
        const Words common{"--cost", "--detail", "--registers", "32", "--engine"};
        Words slowly = common, quickly = common;
        slowly.insert(slowly.end(), {"general", "--thread-order", "shuffle", "--order", "reverse"});
        quickly.push_back("fast");
        const Run general = run_source(generated.source, slowly), fast = run_source(generated.source, quickly);
        for (std::size_t launch = 0; launch < expected.size(); ++launch) {
            CAPTURE(launch);
            CHECK(fast.launch(launch).at("engine") == Json{{"name", "fast"}});
            CHECK(Json::diff(expected[launch], counted(general.launch(launch).at("cost"), generated.source)) ==
                  Json::array());
            CHECK(Json::diff(general.launch(launch).at("cost"), fast.launch(launch).at("cost")) == Json::array());
        }
    }
}

} // namespace gridlens::testing
