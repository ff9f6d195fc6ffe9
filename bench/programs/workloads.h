// What kernels.cu and the peers share: each workload's size, its input, and the summary of its result.
#pragma once

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

struct Body {
    float x, y, z, mass;
};

struct Workload {
    /// `scale` multiplies the number of threads, and is a square.
    explicit Workload(const std::string& its_name, int scale = 1) : name(its_name) {
        is_square = name == "matmul" || name == "naive" || name == "stencil" || name == "blur";
        n = name == "add" ? 1000003 : name == "nbody" ? 4096 : 1 << 20;
        if (is_square) n = name == "matmul" || name == "naive" ? 256 : 1024;
        int root = 1;
        while (root * root < scale) ++root;
        n *= is_square || name == "nbody" ? root : scale;
        const int count = is_square ? n * n : name == "nbody" ? 4 * n : n;
        for (unsigned i = 0; i < static_cast<unsigned>(count); ++i) {
            a.push_back(static_cast<float>(i * 2654435761U >> 28));
            b.push_back(static_cast<float>(i * 2246822519U >> 28));
        }
        out.resize(a.size());
    }

    /// A hash of the result's bits, and a sum for the n-body, whose rounding differs from one compiler to the next.
    void print_result() const {
        unsigned hash = 0;
        double sum = 0;
        for (const float value : out) {
            unsigned bits = 0;
            std::memcpy(&bits, &value, sizeof bits);
            hash = (hash ^ bits ^ bits >> 16) * 16777619U + 1;
            sum += value < 0 ? -value : value;
        }
        std::printf("%u %.9g\n", hash, sum);
    }

    std::string name;
    bool is_square;
    int n;
    std::vector<float> a, b, out; ///< The inputs are small whole numbers, so their sums are exact in any order.
};
