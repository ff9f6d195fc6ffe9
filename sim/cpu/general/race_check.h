// Checks one access against the earlier ones to the same bytes.
#pragma once

#include "sim/cpu/general/block_run.h"

namespace gridlens::cpu {

struct CheckedAccess {
    Target& target;
    Shadow::Kind kind;
    std::uint32_t site;
    std::uint64_t offset, bytes; ///< From the start of the allocation or shared array.
    bool is_volatile;
    bool keeps_value;             ///< A write of what is there already.
    bool is_block_scoped = false; ///< An atomic such as atomicAdd_block.
};

/// Records the access, and any race that it ends. Returns false if it reads shared memory that the block has not set.
bool check_for_races(Thread& thread, const CheckedAccess& access);

} // namespace gridlens::cpu
