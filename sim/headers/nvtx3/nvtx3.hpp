// The part of NVTX's C++ interface that names ranges and marks.
#pragma once

#include "nvToolsExt.h"

#include <string>

namespace nvtx3 {
inline namespace v1 {

// A name, among colours and the like that are ignored.
class event_attributes {
public:
    template <class... _Parts>
    event_attributes(const _Parts&... __parts) {
        (take(__parts), ...);
    }
    const char* name() const { return __name.c_str(); }

private:
    template <class _Part>
    void take(const _Part& __part) {
        if constexpr (std::is_convertible<const _Part&, std::string>::value) __name = __part;
    }

    std::string __name;
};

typedef std::string message;

struct rgb {
    constexpr rgb(int, int, int) {}
};
struct color {
    template <class _Value>
    constexpr color(_Value) {}
};
struct payload {
    template <class _Value>
    constexpr explicit payload(_Value) {}
};
struct category {
    constexpr explicit category(uint32_t) {}
};
struct domain {
    struct global {};
};

template <class _Domain = domain::global>
class scoped_range_in {
public:
    template <class... _Parts>
    explicit scoped_range_in(const _Parts&... __parts) {
        nvtxRangePushA(event_attributes(__parts...).name());
    }
    scoped_range_in(const scoped_range_in&) = delete;
    scoped_range_in& operator=(const scoped_range_in&) = delete;
    ~scoped_range_in() { nvtxRangePop(); }
};
typedef scoped_range_in<> scoped_range;

struct range_handle {
    nvtxRangeId_t id = 0;
};

template <class... _Parts>
range_handle start_range(const _Parts&... __parts) {
    return {nvtxRangeStartA(event_attributes(__parts...).name())};
}

inline void end_range(range_handle __range) {
    nvtxRangeEnd(__range.id);
}

template <class... _Parts>
void mark(const _Parts&... __parts) {
    nvtxMarkA(event_attributes(__parts...).name());
}

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE() const ::nvtx3::scoped_range __nvtx_function_range(__func__)
#define NVTX3_FUNC_RANGE_IN(_Domain) NVTX3_FUNC_RANGE()
