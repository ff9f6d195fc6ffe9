// Prefix sums over a tile or a coalesced group, and the operations that they and reductions take.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__
// clang-format off
namespace cooperative_groups {

#define __GRIDLENS_OPERATION(name, result) \
    template <class _T> struct name { __GRIDLENS_MEMBER _T operator()(_T __a, _T __b) const { return result; } };
__GRIDLENS_OPERATION(plus, __a + __b)
__GRIDLENS_OPERATION(less, __b < __a ? __b : __a)
__GRIDLENS_OPERATION(greater, __a < __b ? __b : __a)
__GRIDLENS_OPERATION(bit_and, __a & __b)
__GRIDLENS_OPERATION(bit_or, __a | __b)
__GRIDLENS_OPERATION(bit_xor, __a ^ __b)
#undef __GRIDLENS_OPERATION

template <class _Group, class _T, class _Operation = plus<_T>>
__GRIDLENS_DEVICE _T inclusive_scan(const _Group& __group, _T __value, _Operation __operation = {}) {
    for (unsigned __step = 1; __step < __group.size(); __step *= 2) {
        _T __earlier = __group.shfl_up(__value, __step);
        if (__group.thread_rank() >= __step) __value = __operation(__earlier, __value);
    }
    return __value;
}

template <class _Group, class _T, class _Operation = plus<_T>>
__GRIDLENS_DEVICE _T exclusive_scan(const _Group& __group, _T __value, _Operation __operation = {}) {
    _T __earlier = __group.shfl_up(inclusive_scan(__group, __value, __operation), 1);
    return __group.thread_rank() == 0 ? _T() : __earlier;
}

template <unsigned _Size, class _Parent, class _T, class _Operation = plus<_T>, std::enable_if_t<(_Size > 32), int> = 0>
__GRIDLENS_DEVICE _T inclusive_scan(const thread_block_tile<_Size, _Parent>& __tile, _T __value, _Operation __operation = {}) {
    const unsigned __warp = __tile.thread_rank() / 32;
    __value = inclusive_scan(tiled_partition<32>(__tile), __value, __operation);
    const _T __earlier = __detail::__fold_warps(_Size, __warp, __value, __operation);
    return __warp == 0 ? __value : __operation(__earlier, __value);
}

template <unsigned _Size, class _Parent, class _T, class _Operation = plus<_T>, std::enable_if_t<(_Size > 32), int> = 0>
__GRIDLENS_DEVICE _T exclusive_scan(const thread_block_tile<_Size, _Parent>& __tile, _T __value, _Operation __operation = {}) {
    const _T __sum = inclusive_scan(__tile, __value, __operation), __left = tiled_partition<32>(__tile).shfl_up(__sum, 1);
    const _T __warp_before = __detail::__fold_warps(_Size, __tile.thread_rank() / 32, __sum, [](_T, _T __later) { return __later; });
    return __tile.thread_rank() == 0 ? _T() : __detail::__lane() == 0 ? __warp_before : __left;
}

} // namespace cooperative_groups
#endif
