#include "tests/window/puppet.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

void type_into(Puppet& puppet, const std::string& field, const std::string& text) {
    puppet.click(puppet.centre_of(field));
    puppet.enter(text);
    puppet.settle();
}

constexpr const char* gain_kernel = "__global__ void k(const int* in, const int* gain, int* out, int n) {\n"
                                    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                    "  if (i < n) out[i] = in[i] * gain[i % 2];\n}\n";

} // namespace

TEST_CASE("a bare kernel's data keeps its size when its launch changes, and takes a shape that fits it") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    puppet.write("gain.cu", gain_kernel);
    puppet.restart({"gain.cu"});
    type_into(puppet, "blocks 0 value", "7");
    CHECK(puppet.shows("100 of 224 threads handled an element."));

    puppet.click(puppet.centre_of("element 0 out 3"));
    type_into(puppet, "shape", "7x7");
    CHECK(puppet.shows("7 × 7 makes 49 elements, but out has 100."));
    type_into(puppet, "shape", "5x20");
    CHECK(puppet.shows("int[5][20]"));
}

TEST_CASE("a large launch finds every reader of an element on request") {
    if (!Desktop::is_available()) return;
    Puppet puppet;
    puppet.write("gain.cu", gain_kernel);
    puppet.restart({"gain.cu", "--arg", "n=80000"});
    puppet.click(puppet.centre_of("element 0 gain 1"));
    puppet.click(puppet.centre_of("log element"));
    puppet.settle();
    CHECK(puppet.shows("It is touched 40,000 times."));
}
