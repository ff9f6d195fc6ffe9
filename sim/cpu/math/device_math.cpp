#include "sim/cpu/math/device_math.h"

#include "sim/cpu/math/special_functions.h"
#include "sim/headers/gridlens/libdevice.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <unordered_map>

namespace gridlens::cpu {
namespace {

/// A GPU's float operations give one NaN, whose sign is clear. An x86's sign is set, and would print as "-nan".
template <class T>
T as_on_gpu(T value) {
    if constexpr (std::is_same_v<T, float>) return std::isnan(value) ? std::bit_cast<float>(0x7FFFFFFFU) : value;
    return value;
}

/// Calling through a volatile pointer keeps the operation between the two changes of mode.
template <class Result, class... Operands>
Result rounded(int mode, Result (*operation)(Operands...), Operands... operands) {
    Result (*volatile opaque)(Operands...) = operation;
    const int previous = std::fegetround();
    std::fesetround(mode);
    const Result result = opaque(operands...);
    std::fesetround(previous);
    return result;
}

/// Saturates. NaN becomes zero only from a float to 32 bits; otherwise it becomes the pattern with only the top bit
/// set.
template <class Integer, class Real>
Integer to_integer(Real whole) {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(whole))
        return sizeof(Real) == 4 && sizeof(Integer) == 4 ? 0 : static_cast<Integer>(1ULL << (sizeof(Integer) * 8 - 1));
    if (whole >= 2 * static_cast<Real>((Limits::max() >> 1) + 1)) return Limits::max();
    return whole <= static_cast<Real>(Limits::min()) ? Limits::min() : static_cast<Integer>(whole);
}

template <class Real>
int exponent_of(Real x) {
    return x == 0 || std::isnan(x) ? std::numeric_limits<int>::min() : std::ilogb(x);
}

template <class... Reals>
long double length_of(Reals... parts) {
    long double length = 0;
    ((length = std::hypot(length, static_cast<long double>(parts))), ...);
    return length;
}

using Table = std::unordered_map<std::string_view, void*>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, operators and parameter lists.
#define DEFINE(name, Result, parameters, value)                                                                        \
    table["__nv_" #name] = reinterpret_cast<void*>(+[] parameters -> Result { return as_on_gpu<Result>(value); });

void add_c_library(Table& table) {
#define UNARY(name) DEFINE(name, double, (double x), ::name(x)) DEFINE(name##f, float, (float x), ::name##f(x))
#define BINARY(name)                                                                                                   \
    DEFINE(name, double, (double x, double y), ::name(x, y)) DEFINE(name##f, float, (float x, float y), ::name##f(x, y))
#define FAST(name) DEFINE(fast_##name##f, float, (float x), ::name##f(x))
    __GRIDLENS_EACH_STANDARD_UNARY(UNARY)
    __GRIDLENS_EACH_STANDARD_BINARY(BINARY)
    __GRIDLENS_EACH_FAST_UNARY(FAST)
    // These two keep the known flaws of the GPU's shortcuts: no negative base, and zero for a huge divisor.
    DEFINE(fast_powf, float, (float x, float y), x > 0 ? ::powf(x, y) : ::exp2f(y * ::log2f(x)))
    DEFINE(fast_fdividef, float, (float x, float y), std::fabs(y) > 0x1p126F ? x * std::copysign(0.0F, y) : x / y)
}

void add_both_precisions(Table& table) {
#define EXTRA(name)                                                                                                    \
    DEFINE(name, double, (double x), special::name(x)) DEFINE(name##f, float, (float x), special::name(x))
#define PRECISION(T, f)                                                                                                \
    DEFINE(ilogb##f, int, (T x), exponent_of(x))                                                                       \
    DEFINE(ldexp##f, T, (T x, int n), std::ldexp(x, n))                                                                \
    DEFINE(frexp##f, T, (T x, int* exponent), std::frexp(x, exponent))                                                 \
    DEFINE(remquo##f, T, (T x, T y, int* quotient), std::remquo(x, y, quotient))                                       \
    DEFINE(jn##f, T, (int n, T x), n < 0 ? NAN : ::jn##f(n, x))                                                        \
    DEFINE(yn##f, T, (int n, T x), n < 0 ? NAN : ::yn##f(n, x))                                                        \
    DEFINE(rhypot##f, T, (T x, T y), 1 / length_of(x, y))                                                              \
    DEFINE(norm3d##f, T, (T x, T y, T z), length_of(x, y, z))                                                          \
    DEFINE(rnorm3d##f, T, (T x, T y, T z), 1 / length_of(x, y, z))                                                     \
    DEFINE(norm4d##f, T, (T x, T y, T z, T w), length_of(x, y, z, w))                                                  \
    DEFINE(rnorm4d##f, T, (T x, T y, T z, T w), 1 / length_of(x, y, z, w))
    __GRIDLENS_EACH_EXTRA_UNARY(EXTRA)
    PRECISION(double, )
    PRECISION(float, f)
}

void add_rounding_modes(Table& table) {
#define SPREAD(...) __VA_ARGS__
#define IN_MODE(name, mode, Result, parameters, arguments, value)                                                      \
    DEFINE(name, Result, parameters, rounded(mode, +[] parameters -> Result { return value; }, SPREAD arguments))
#define DIRECTED(name, ...)                                                                                            \
    IN_MODE(name##_rz, FE_TOWARDZERO, __VA_ARGS__)                                                                     \
    IN_MODE(name##_ru, FE_UPWARD, __VA_ARGS__) IN_MODE(name##_rd, FE_DOWNWARD, __VA_ARGS__)
#define OPERATOR(name, T, op) DIRECTED(name, T, (T a, T b), (a, b), a op b)
    // A long double holds any 64-bit integer exactly, so there is one rounding.
#define CONVERSION(name, From, To) DIRECTED(name, To, (From x), (x), static_cast<To>(static_cast<long double>(x)))
#define TO_INTEGER(name, From, To)                                                                                     \
    DEFINE(name##_rn, To, (From x), to_integer<To>(std::rint(x)))                                                      \
    DEFINE(name##_rz, To, (From x), to_integer<To>(std::trunc(x)))                                                     \
    DEFINE(name##_ru, To, (From x), to_integer<To>(std::ceil(x)))                                                      \
    DEFINE(name##_rd, To, (From x), to_integer<To>(std::floor(x)))
    __GRIDLENS_EACH_ROUNDED_OPERATOR(OPERATOR)
    __GRIDLENS_EACH_ROUNDED_CONVERSION(CONVERSION)
    __GRIDLENS_EACH_TO_INTEGER(TO_INTEGER)
    DIRECTED(frcp, float, (float x), (x), 1 / x)
    DIRECTED(drcp, double, (double x), (x), 1 / x)
    DIRECTED(fsqrt, float, (float x), (x), std::sqrt(x))
    DIRECTED(dsqrt, double, (double x), (x), std::sqrt(x))
    DIRECTED(fmaf, float, (float a, float b, float c), (a, b, c), std::fma(a, b, c))
    DIRECTED(fma, double, (double a, double b, double c), (a, b, c), std::fma(a, b, c))
    DEFINE(frsqrt_rn, float, (float x), special::rsqrt(x))
}
// NOLINTEND(bugprone-macro-parentheses)

} // namespace

void* find_device_math(std::string_view name) {
    static const Table functions = [] {
        Table table;
        add_c_library(table);
        add_both_precisions(table);
        add_rounding_modes(table);
        return table;
    }();
    const auto found = functions.find(name);
    return found == functions.end() ? nullptr : found->second;
}

} // namespace gridlens::cpu
