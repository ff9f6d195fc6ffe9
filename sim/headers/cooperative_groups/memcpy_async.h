// A group's copy. Each thread copies its share at once, and `wait` is the group's barrier, so reading another thread's
// share without waiting is found as a race.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__
// clang-format off
namespace cooperative_groups {

/// `_Size` is a number of bytes, or a cuda::aligned_size_t.
template <class _Group, class _T, class _Size>
__GRIDLENS_DEVICE void memcpy_async(const _Group& __group, _T* __to, const _T* __from, const _Size& __size) {
    using _Piece = std::conditional_t<std::is_void<_T>::value, char, _T>;
    const size_t __bytes = __size, __pieces = __bytes / sizeof(_Piece);
    for (size_t __at = __group.thread_rank(); __at < __pieces; __at += __group.size())
        ((_Piece*)__to)[__at] = ((const _Piece*)__from)[__at];
    for (size_t __at = __pieces * sizeof(_Piece) + __group.thread_rank(); __at < __bytes; __at += __group.size())
        ((char*)__to)[__at] = ((const char*)__from)[__at];
}

/// Copies as many elements as both have room for.
template <class _Group, class _T, class _ToCount, class _FromCount>
__GRIDLENS_DEVICE void memcpy_async(const _Group& __group, _T* __to, const _ToCount& __to_count, const _T* __from,
                                    const _FromCount& __from_count) {
    cooperative_groups::memcpy_async(__group, __to, __from, sizeof(_T) * min(size_t(__to_count), size_t(__from_count)));
}

template <class _Group> __GRIDLENS_DEVICE void wait(const _Group& __group) { __group.sync(); }
template <unsigned _Pending, class _Group> __GRIDLENS_DEVICE void wait_prior(const _Group& __group) { __group.sync(); }

} // namespace cooperative_groups
#endif
