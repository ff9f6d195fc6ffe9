// Scratch memory for one launch's checks. It is kept for the next, because fresh pages cost more than a kernel does.
#pragma once

#include "sim/os/mapping.h"

#include <vector>

namespace gridlens::cpu {

class PagePool {
public:
    /// Aligned to 64 bytes, with any contents. At most `chunk_bytes`.
    std::uint8_t* take(std::size_t bytes) {
        bytes = (bytes + 63) & ~std::size_t{63};
        if (used_ % chunk_bytes + bytes > chunk_bytes) used_ += chunk_bytes - used_ % chunk_bytes;
        // A small launch should not pay for zeroing a huge page.
        if (used_ / chunk_bytes == chunks_.size()) chunks_.emplace_back(chunk_bytes, !chunks_.empty());
        std::uint8_t* taken = chunks_[used_ / chunk_bytes].data() + used_ % chunk_bytes;
        used_ += bytes;
        return taken;
    }

    std::size_t used() const { return used_; }

    /// Takes back all that was handed out since `used()` had this value.
    void rewind(std::size_t used = 0) { used_ = used; }

    /// Gives most of a large launch's memory back to the system.
    void trim() {
        constexpr std::size_t kept_chunks = 128;
        rewind();
        while (chunks_.size() > kept_chunks) chunks_.pop_back();
    }

    static constexpr std::size_t chunk_bytes = 2 << 20;

private:
    std::vector<Mapping> chunks_;
    std::size_t used_ = 0;
};

} // namespace gridlens::cpu
