// Checks one access against the earlier ones to the same bytes.
#pragma once

#include "sim/cpu/general/block_run.h"

#include <cstring>

namespace gridlens::cpu {

struct CheckedAccess {
    Target& target;
    std::uint32_t site, flags;
    std::uint64_t offset, bytes; ///< From the start of the allocation or shared array.
    const void* place;
    const std::uint64_t* value; ///< What a plain write stores, if that is known.

    bool is_volatile() const { return (flags & hooks::access::is_volatile) != 0; }
    /// A write of what is there already.
    bool keeps_value() const {
        return value != nullptr && bytes <= sizeof *value && std::memcmp(place, value, bytes) == 0;
    }
};

/// Records the access, and any race that it ends. Returns false if it reads shared memory that the block has not set.
template <Shadow::Kind own_kind>
bool check_for_races(Thread& thread, const CheckedAccess& access);

} // namespace gridlens::cpu
