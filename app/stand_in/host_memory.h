// Pinned, mapped and managed memory. It lives in the guest, and a launch that is given a pointer into it gets a mirror.
#pragma once

#include <cstdint>
#include <optional>

namespace gridlens::process {

struct HostBlock {
    std::uint64_t address = 0, size = 0;
    std::uint64_t mirror = 0; ///< The runtime's copy, once a launch has needed one.
    bool is_managed = false;
};

std::optional<HostBlock> host_block_at(std::uint64_t address);

/// Brings the runtime's copy up to date, and sets `mirror`. Returns a status.
int send_mirror(HostBlock& block);
void fetch_mirror(const HostBlock& block);

} // namespace gridlens::process
