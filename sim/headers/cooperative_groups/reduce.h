// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include "scan.h"

#ifdef __CUDA__
namespace cooperative_groups {

template <unsigned _Size, class _Parent, class _T, class _Operation>
__GRIDLENS_DEVICE _T reduce(const thread_block_tile<_Size, _Parent>& __tile, _T __value, _Operation __operation) {
    if constexpr (_Size > 32) {
        return __detail::__fold_warps(_Size, _Size / 32, reduce(tiled_partition<32>(__tile), __value, __operation),
                                      __operation);
    } else {
        for (unsigned __step = _Size / 2; __step != 0; __step /= 2)
            __value = __operation(__value, __tile.shfl_xor(__value, __step));
        return __value;
    }
}

template <class _T, class _Operation>
__GRIDLENS_DEVICE _T reduce(const coalesced_group& __group, _T __value, _Operation __operation) {
    return __group.shfl(inclusive_scan(__group, __value, __operation), __group.size() - 1);
}

} // namespace cooperative_groups
#endif
