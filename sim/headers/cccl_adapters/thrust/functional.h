// Adds what CCCL 3 dropped and older course code still uses.
#pragma once

#include_next <thrust/functional.h>

#include <algorithm> // Thrust used to bring it.

// clang-format off
THRUST_NAMESPACE_BEGIN

template <class _Argument, class _Result>
struct unary_function {
    using argument_type = _Argument;
    using result_type = _Result;
};

template <class _First, class _Second, class _Result>
struct binary_function {
    using first_argument_type = _First;
    using second_argument_type = _Second;
    using result_type = _Result;
};

template <class _T = void>
struct identity : unary_function<_T, _T> {
    _CCCL_HOST_DEVICE constexpr const _T& operator()(const _T& __value) const { return __value; }
};
template <>
struct identity<void> : ::cuda::std::identity {};

template <class _Predicate> _CCCL_HOST_DEVICE auto not1(const _Predicate& __test) { return not_fn(__test); }
template <class _Predicate> _CCCL_HOST_DEVICE auto not2(const _Predicate& __test) { return not_fn(__test); }

THRUST_NAMESPACE_END
