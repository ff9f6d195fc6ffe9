// Puts a block's printf output in the order that a GPU gives it, where threads pass each printf together.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridlens::cpu {

class PrintOrder {
public:
    /// The thread has just added the text from `start` to `end`.
    void note(std::uint32_t thread, std::uint32_t site, std::size_t start, std::size_t end) {
        prints_.push_back({thread, site, start, end});
    }

    /// Rearranges what was noted: every thread's text from one printf, in the order that they ran, then the next one's.
    /// Each thread must have run once since the last call, so that its prints are together.
    void settle(std::string& text) {
        if (!prints_.empty()) rearrange(text);
    }

private:
    struct Print {
        std::uint32_t thread, site;
        std::size_t start, end;
    };

    void rearrange(std::string& text);

    std::vector<Print> prints_;
};

} // namespace gridlens::cpu
