// Before CCCL 3, an mdspan whose extents were deduced, as size_t, converted to one with int extents. Courses rely on
// it.
#pragma once

#include_next <cuda/std/__mdspan/extents.h>

_LIBCUDACXX_BEGIN_NAMESPACE_STD
namespace __mdspan_detail {

template <class _To>
static constexpr bool __potentially_narrowing<_To, size_t> = false;

} // namespace __mdspan_detail
_LIBCUDACXX_END_NAMESPACE_STD
