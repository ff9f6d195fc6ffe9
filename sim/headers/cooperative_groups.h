// Cooperative groups: the grid, a block, tiles of a block, and the threads of a warp that are active together.
#pragma once

#ifdef __CUDA__
#include <type_traits>

#define __GRIDLENS_MEMBER __device__ __forceinline__

// clang-format off
namespace cooperative_groups {
namespace __detail {

__GRIDLENS_DEVICE unsigned __rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__GRIDLENS_DEVICE unsigned __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__GRIDLENS_DEVICE unsigned long long __block_count() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
__GRIDLENS_DEVICE unsigned long long __block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__GRIDLENS_DEVICE unsigned __lane() { return __rank_in_block() % 32; }
__GRIDLENS_DEVICE unsigned __rank_among(unsigned __lanes) { return __popc(__lanes & ((1u << __lane()) - 1)); }
__GRIDLENS_DEVICE unsigned __tile_lanes(unsigned __size) { return ~0u >> (32 - __size) << (__lane() & -__size); }

/// A shuffle of any type that can be copied, a word at a time.
template <class _T>
__GRIDLENS_DEVICE _T __shuffle(unsigned __lanes, _T __value, unsigned __source) {
    if constexpr (std::is_arithmetic<_T>::value) {
        return __shfl_sync(__lanes, __value, __source);
    } else {
        int __words[(sizeof(_T) + 3) / 4] = {};
        __builtin_memcpy(__words, &__value, sizeof(_T));
        for (int& __word : __words) __word = __shfl_sync(__lanes, __word, __source);
        __builtin_memcpy(&__value, __words, sizeof(_T));
        return __value;
    }
}

/// The runtime sets this variable before each launch, and finds it and `__arrivals` by their names.
__GRIDLENS_DEVICE bool __is_cooperative() {
    static __device__ unsigned __is_plain_launch;
    return __is_plain_launch == 0;
}

/// Each block adds to a counter so that, together, they flip its top bit and leave the rest as it was.
__GRIDLENS_DEVICE void __sync_grid() {
    static __device__ unsigned __arrivals;
    if (!__is_cooperative()) {
        atomicOr(&__arrivals, 1u); // Tells the runtime what the trap is for.
        __trap();
    }
    __syncthreads();
    if (__rank_in_block() == 0) {
        __threadfence();
        unsigned __before = atomicAdd(&__arrivals, __block_rank() == 0 ? 0x80000001u - unsigned(__block_count()) : 1u);
        while (((atomicOr(&__arrivals, 0u) ^ __before) >> 31) == 0) {}
        __threadfence();
    }
    __syncthreads();
}

/// For each tile wider than a warp that a block can have, the warps that have reached its barriers.
__GRIDLENS_DEVICE unsigned* __tile_arrivals() {
    __shared__ unsigned __gridlens_tile_arrivals[32];
    return __gridlens_tile_arrivals;
}

/// Shared memory starts with any contents, so the whole block meets to clear the counts.
__GRIDLENS_DEVICE void __prepare_wide_tiles() {
    __syncthreads();
    if (__rank_in_block() < 32) __tile_arrivals()[__rank_in_block()] = 0;
    __syncthreads();
}

__GRIDLENS_DEVICE void __sync_wide_tile(unsigned __size) {
    __syncwarp();
    if (__lane() == 0) {
        const unsigned __warps = min(__size, __block_size() + 31 - (__rank_in_block() & -__size)) / 32;
        unsigned* const __count = &__tile_arrivals()[(1024 + __rank_in_block()) / __size];
        __threadfence_block();
        const unsigned __round = atomicAdd(__count, 1u) / __warps;
        while (atomicOr(__count, 0u) / __warps == __round) {}
        __threadfence_block();
    }
    __syncwarp();
}

/// A value for each warp of the block, through which those of a wide tile talk.
template <class _T> __GRIDLENS_DEVICE _T* __warp_slots() {
    __shared__ __attribute__((aligned(alignof(_T)))) unsigned char __gridlens_warp_slots[32 * sizeof(_T)];
    return reinterpret_cast<_T*>(__gridlens_warp_slots);
}

/// Combines in order the values that the tile's first `__count` warps give, each from its last lane.
template <class _T, class _Operation>
__GRIDLENS_DEVICE _T __fold_warps(unsigned __size, unsigned __count, _T __value, _Operation __operation) {
    _T* const __slots = __warp_slots<_T>() + (__rank_in_block() & -__size) / 32;
    if (__lane() == 31) __slots[__rank_in_block() % __size / 32] = __value;
    __sync_wide_tile(__size);
    _T __result = __slots[0];
    for (unsigned __warp = 1; __warp < __count; ++__warp) __result = __operation(__result, __slots[__warp]);
    __sync_wide_tile(__size);
    return __result;
}

} // namespace __detail

/// Any group, for functions that work on whichever they are given.
class thread_group {
public:
    enum class __kind { __warp_part, __wide_tile, __block, __grid };
    __GRIDLENS_MEMBER thread_group(__kind __what, unsigned __members = 0) : __what(__what), __lanes(__members) {}

    __GRIDLENS_MEMBER unsigned long long num_threads() const {
        if (__what == __kind::__warp_part) return __popc(__lanes);
        if (__what == __kind::__wide_tile) return __lanes;
        return __detail::__block_size() * (__what == __kind::__grid ? __detail::__block_count() : 1);
    }
    __GRIDLENS_MEMBER unsigned long long size() const { return num_threads(); }
    __GRIDLENS_MEMBER unsigned long long thread_rank() const {
        if (__what == __kind::__warp_part) return __detail::__rank_among(__lanes);
        if (__what == __kind::__wide_tile) return __detail::__rank_in_block() % __lanes;
        return __detail::__rank_in_block() + (__what == __kind::__grid ? __detail::__block_rank() * __detail::__block_size() : 0);
    }
    __GRIDLENS_MEMBER void sync() const {
        if (__what == __kind::__warp_part) __syncwarp(__lanes);
        else if (__what == __kind::__wide_tile) __detail::__sync_wide_tile(__lanes);
        else if (__what == __kind::__block) __syncthreads();
        else __detail::__sync_grid();
    }

    __kind __what;
    unsigned __lanes; ///< Of a part of a warp, their mask; of a wider tile, their number.
};

struct thread_block : thread_group {
    __GRIDLENS_MEMBER thread_block() : thread_group(__kind::__block) {}
    __GRIDLENS_DEVICE void sync() { __syncthreads(); }
    __GRIDLENS_DEVICE unsigned thread_rank() { return __detail::__rank_in_block(); }
    __GRIDLENS_DEVICE unsigned num_threads() { return __detail::__block_size(); }
    __GRIDLENS_DEVICE unsigned size() { return num_threads(); }
    __GRIDLENS_DEVICE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    __GRIDLENS_DEVICE dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    __GRIDLENS_DEVICE dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    __GRIDLENS_DEVICE dim3 group_dim() { return dim_threads(); }
};

struct grid_group : thread_group {
    __GRIDLENS_MEMBER grid_group() : thread_group(__kind::__grid) {}
    __GRIDLENS_DEVICE bool is_valid() { return __detail::__is_cooperative(); }
    __GRIDLENS_DEVICE void sync() { __detail::__sync_grid(); }
    __GRIDLENS_DEVICE unsigned long long block_rank() { return __detail::__block_rank(); }
    __GRIDLENS_DEVICE unsigned long long num_blocks() { return __detail::__block_count(); }
    __GRIDLENS_DEVICE unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    __GRIDLENS_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    __GRIDLENS_DEVICE unsigned long long size() { return num_threads(); }
    __GRIDLENS_DEVICE dim3 block_index() { return thread_block::group_index(); }
    __GRIDLENS_DEVICE dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    __GRIDLENS_DEVICE dim3 group_dim() { return dim_blocks(); }
    __GRIDLENS_DEVICE dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z);
    }
    __GRIDLENS_DEVICE dim3 dim_threads() { return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z); }
};

namespace __detail {

/// What tiles and coalesced groups share. `_Group` turns ranks into lanes, and masks of lanes into masks of ranks.
template <class _Group>
class __warp_part : public thread_group {
public:
    __GRIDLENS_MEMBER __warp_part(unsigned __members, unsigned __meta_rank, unsigned __meta_size)
        : thread_group(__kind::__warp_part, __members), __meta_rank(__meta_rank), __meta_size(__meta_size) {}

    __GRIDLENS_MEMBER void sync() const { __syncwarp(__lanes); }
    __GRIDLENS_MEMBER unsigned meta_group_rank() const { return __meta_rank; }
    __GRIDLENS_MEMBER unsigned meta_group_size() const { return __meta_size; }

    template <class _T> __GRIDLENS_MEMBER _T shfl(_T __value, int __rank) const {
        return __shuffle(__lanes, __value, __self().__lane_of(unsigned(__rank) % __self().size()));
    }
    template <class _T> __GRIDLENS_MEMBER _T shfl_down(_T __value, unsigned __delta) const {
        return __from_or_own(__value, __self().thread_rank() + __delta);
    }
    template <class _T> __GRIDLENS_MEMBER _T shfl_up(_T __value, unsigned __delta) const {
        return __from_or_own(__value, __self().thread_rank() - __delta);
    }
    template <class _T> __GRIDLENS_MEMBER _T shfl_xor(_T __value, unsigned __bits) const {
        return __from_or_own(__value, __self().thread_rank() ^ __bits);
    }

    __GRIDLENS_MEMBER int any(int __vote) const { return __any_sync(__lanes, __vote); }
    __GRIDLENS_MEMBER int all(int __vote) const { return __all_sync(__lanes, __vote); }
    __GRIDLENS_MEMBER unsigned ballot(int __vote) const { return __self().__as_ranks(__ballot_sync(__lanes, __vote)); }
    template <class _T> __GRIDLENS_MEMBER unsigned match_any(_T __value) const {
        return __self().__as_ranks(__match_any_sync(__lanes, __value));
    }
    template <class _T> __GRIDLENS_MEMBER unsigned match_all(_T __value, int& __all_equal) const {
        return __self().__as_ranks(__match_all_sync(__lanes, __value, &__all_equal));
    }

private:
    __GRIDLENS_MEMBER const _Group& __self() const { return static_cast<const _Group&>(*this); }
    template <class _T> __GRIDLENS_MEMBER _T __from_or_own(_T __value, unsigned __rank) const {
        return __shuffle(__lanes, __value, __rank < __self().size() ? __self().__lane_of(__rank) : __lane());
    }

    unsigned __meta_rank, __meta_size;
};

/// A tile of several warps.
template <unsigned _Size>
class __warps : public thread_group {
public:
    __GRIDLENS_MEMBER __warps(unsigned, unsigned __meta_rank, unsigned __meta_size)
        : thread_group(__kind::__wide_tile, _Size), __meta_rank(__meta_rank), __meta_size(__meta_size) {}

    __GRIDLENS_MEMBER void sync() const { __sync_wide_tile(_Size); }
    __GRIDLENS_MEMBER unsigned meta_group_rank() const { return __meta_rank; }
    __GRIDLENS_MEMBER unsigned meta_group_size() const { return __meta_size; }

    /// All threads must name the same rank.
    template <class _T> __GRIDLENS_MEMBER _T shfl(_T __value, int __rank) const {
        return __fold_warps(_Size, unsigned(__rank) % _Size / 32 + 1, __shuffle(~0u, __value, unsigned(__rank) % 32),
                            [](_T, _T __later) { return __later; });
    }
    __GRIDLENS_MEMBER int any(int __vote) const {
        return __fold_warps(_Size, _Size / 32, __any_sync(~0u, __vote), [](int __a, int __b) { return __a | __b; });
    }
    __GRIDLENS_MEMBER int all(int __vote) const { return !any(!__vote); }

private:
    unsigned __meta_rank, __meta_size;
};

} // namespace __detail

struct coalesced_group : __detail::__warp_part<coalesced_group> {
    __GRIDLENS_MEMBER explicit coalesced_group(unsigned __members, unsigned __meta_rank = 0, unsigned __meta_size = 1)
        : __warp_part(__members, __meta_rank, __meta_size) {}
    __GRIDLENS_MEMBER unsigned thread_rank() const { return __detail::__rank_among(__lanes); }
    __GRIDLENS_MEMBER unsigned num_threads() const { return __popc(__lanes); }
    __GRIDLENS_MEMBER unsigned size() const { return num_threads(); }

    __GRIDLENS_MEMBER unsigned __lane_of(unsigned __rank) const { return __fns(__lanes, 0, __rank + 1); }
    __GRIDLENS_MEMBER unsigned __as_ranks(unsigned __chosen) const {
        unsigned __ranks = 0;
        for (unsigned __rest = __lanes, __bit = 1; __rest != 0; __rest &= __rest - 1, __bit *= 2)
            if (__chosen & __rest & -__rest) __ranks |= __bit;
        return __ranks;
    }
};

template <unsigned _Size, class _Parent = void>
struct thread_block_tile;

template <unsigned _Size>
using __tile_base = std::conditional_t<_Size <= 32, __detail::__warp_part<thread_block_tile<_Size>>, __detail::__warps<_Size>>;

template <unsigned _Size>
struct thread_block_tile<_Size, void> : __tile_base<_Size> {
    static_assert(_Size <= 1024, "a tile cannot be larger than a block");
    static_assert(_Size != 0 && (_Size & (_Size - 1)) == 0, "the size of a tile must be a power of two");

    __GRIDLENS_MEMBER thread_block_tile(unsigned __parent_rank, unsigned __parent_size)
        : __tile_base<_Size>(__detail::__tile_lanes(_Size < 32 ? _Size : 32), __parent_rank / _Size,
                             (__parent_size + _Size - 1) / _Size) {}
    __GRIDLENS_DEVICE unsigned thread_rank() { return __detail::__rank_in_block() % _Size; }
    __GRIDLENS_DEVICE constexpr unsigned num_threads() { return _Size; }
    __GRIDLENS_DEVICE constexpr unsigned size() { return _Size; }

    __GRIDLENS_DEVICE unsigned __lane_of(unsigned __rank) { return (__detail::__lane() & -_Size) + __rank; }
    __GRIDLENS_MEMBER unsigned __as_ranks(unsigned __chosen) const { return (__chosen & this->__lanes) >> __lane_of(0); }
};

template <unsigned _Size, class _Parent>
struct thread_block_tile : thread_block_tile<_Size> {
    __GRIDLENS_MEMBER thread_block_tile(const thread_block_tile<_Size>& __tile) : thread_block_tile<_Size>(__tile) {}
};

__GRIDLENS_DEVICE grid_group this_grid() { return {}; }
__GRIDLENS_DEVICE thread_block this_thread_block() { return {}; }
/// Older GPUs need this room for wide tiles. Ours keep their own.
template <unsigned _LargestBlock = 1024> struct block_tile_memory {};
template <unsigned _LargestBlock> __GRIDLENS_DEVICE thread_block this_thread_block(block_tile_memory<_LargestBlock>&) { return {}; }
__GRIDLENS_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
__GRIDLENS_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned _Size, class _Parent>
__GRIDLENS_DEVICE thread_block_tile<_Size> tiled_partition(const _Parent& __parent) {
    if constexpr (_Size > 32 && std::is_same<_Parent, thread_block>::value) __detail::__prepare_wide_tiles();
    else static_assert(_Size <= 32 || !std::is_same<_Parent, thread_group>::value, "a wide tile comes from a block or a wider tile");
    return {unsigned(__parent.thread_rank()), unsigned(__parent.size())};
}

__GRIDLENS_DEVICE coalesced_group tiled_partition(const coalesced_group& __parent, unsigned __size) {
    unsigned __tile = __parent.thread_rank() / __size;
    // Each bound is a lane, or ~0u past the last. __match_any_sync would need compute capability 7.0.
    unsigned __first = __parent.__lane_of(__tile * __size), __next = __parent.__lane_of((__tile + 1) * __size);
    unsigned __members = __parent.__lanes & ~0u << __first & (__next < 32 ? (1u << __next) - 1 : ~0u);
    return coalesced_group(__members, __tile, (__parent.size() + __size - 1) / __size);
}

__GRIDLENS_DEVICE thread_group tiled_partition(const thread_group& __parent, unsigned __size) {
    if (__parent.__what == thread_group::__kind::__warp_part) return tiled_partition(coalesced_group(__parent.__lanes), __size);
    // The block's last warp may be short.
    unsigned __left = __detail::__block_size() - __detail::__rank_in_block() / 32 * 32;
    return {thread_group::__kind::__warp_part, __detail::__tile_lanes(__size) & ~0u >> (32 - min(__left, 32u))};
}

template <class _Group, class _Label>
__GRIDLENS_DEVICE coalesced_group labeled_partition(const _Group& __parent, _Label __label) {
    unsigned __members = __match_any_sync(__parent.__lanes, __label);
    unsigned __first = __members & -__members, __leaders = __ballot_sync(__parent.__lanes, __first == 1u << __detail::__lane());
    return coalesced_group(__members, __popc(__leaders & (__first - 1)), __popc(__leaders));
}

template <class _Group>
__GRIDLENS_DEVICE coalesced_group binary_partition(const _Group& __parent, bool __side) {
    unsigned __yes = __ballot_sync(__parent.__lanes, __side), __members = __side ? __yes : __parent.__lanes & ~__yes;
    return __members == __parent.__lanes ? coalesced_group(__members) : coalesced_group(__members, __side, 2);
}

template <class _Group>
__GRIDLENS_DEVICE coalesced_group labeled_partition(const _Group& __parent, bool __label) {
    return binary_partition(__parent, __label);
}

template <class _Group, class _T>
__GRIDLENS_DEVICE coalesced_group labeled_partition(const _Group& __parent, _T* __label) {
    return labeled_partition(__parent, (unsigned long long)__label);
}

template <class _Group, class _Function, class... _Arguments>
__GRIDLENS_DEVICE void invoke_one(const _Group& __group, _Function&& __function, _Arguments&&... __arguments) {
    if (__group.thread_rank() == 0) __function(static_cast<_Arguments&&>(__arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__GRIDLENS_DEVICE auto invoke_one_broadcast(const _Group& __group, _Function&& __function, _Arguments&&... __arguments) {
    std::decay_t<decltype(__function(static_cast<_Arguments&&>(__arguments)...))> __result{};
    if (__group.thread_rank() == 0) __result = __function(static_cast<_Arguments&&>(__arguments)...);
    return __group.shfl(__result, 0);
}

template <class _Group> __GRIDLENS_DEVICE void sync(const _Group& __group) { __group.sync(); }
template <class _Group> __GRIDLENS_DEVICE void synchronize(const _Group& __group) { __group.sync(); }
template <class _Group> __GRIDLENS_DEVICE auto thread_rank(const _Group& __group) { return __group.thread_rank(); }
template <class _Group> __GRIDLENS_DEVICE auto group_size(const _Group& __group) { return __group.size(); }

} // namespace cooperative_groups
#endif
