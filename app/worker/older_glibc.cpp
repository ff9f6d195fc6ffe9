// LLVM calls arc4random, which came with glibc 2.36. With this one, the worker also starts on 2.35, as in Ubuntu 22.04.
#include <cstdint>
#include <random>

namespace gridlens::process {

// The label gives it the C library's name. It is hidden, so the user's program still gets the system's.
[[gnu::visibility("hidden")]] std::uint32_t random_word() asm("arc4random");

std::uint32_t random_word() {
    return std::random_device()();
}

} // namespace gridlens::process
