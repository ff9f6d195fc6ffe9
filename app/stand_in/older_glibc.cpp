// LLVM and the static libstdc++ call arc4random, which came with glibc 2.36. The worker and the stand-in driver link
// this one, so that they also start on 2.35, as in Ubuntu 22.04.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace gridlens::process {

// The label gives it the C library's name. It is hidden, so the user's program still gets the system's.
[[gnu::visibility("hidden")]] std::uint32_t random_word() asm("arc4random");

std::uint32_t random_word() {
    std::uint32_t word = 0;
    if (getentropy(&word, sizeof word) != 0) std::abort(); // As glibc's does.
    return word;
}

} // namespace gridlens::process
