#include "sim/cpu/math/special_functions.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace gridlens::cpu::special {
namespace {

// Working in long double leaves the results correct to about the last bit of a double.
using Wide = long double;
constexpr Wide pi = std::numbers::pi_v<Wide>, root_two = std::numbers::sqrt2_v<Wide>;
constexpr Wide inverse_root_pi = std::numbers::inv_sqrtpi_v<Wide>;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The power series, all of whose terms have one sign.
double bessel_i(int order, double x) {
    if (std::isnan(x)) return x;
    if (std::fabs(x) > 720) return order == 0 ? infinity : std::copysign(infinity, x);
    Wide term = order == 0 ? 1 : x / 2.0L, sum = term;
    for (int k = 1; std::fabs(term) > std::fabs(sum) * 1e-20L; ++k)
        sum += term *= Wide(x) * x / (4.0L * k * (k + order));
    return static_cast<double>(sum);
}

/// For 0 < y <= 1, by Newton's method on log(erfc(x)), which is concave, from a start above the root.
Wide invert_erfc(Wide y) {
    Wide x = std::sqrt(-std::log(y));
    for (int step = 0; step < 8; ++step) {
        const Wide value = std::erfc(x);
        x += std::log(value / y) * value / (2 * inverse_root_pi * std::exp(-x * x));
    }
    return x;
}

/// For |y| <= 1/2, where going through erfc would lose the low bits.
Wide invert_erf(Wide y) {
    Wide x = y;
    for (int step = 0; step < 5; ++step) x -= (std::erf(x) - y) / (2 * inverse_root_pi * std::exp(-x * x));
    return x;
}

Wide wide_erfcinv(Wide y) {
    if (!(y >= 0 && y <= 2)) return not_a_number;
    if (y == 0 || y == 2) return y == 0 ? infinity : -infinity;
    if (std::fabs(1 - y) <= 0.5) return invert_erf(1 - y);
    return y < 1 ? invert_erfc(y) : -invert_erfc(2 - y);
}

} // namespace

double sinpi(double x) {
    if (x == std::rint(x)) return 0 * x;
    double turn = std::remainder(x, 2);
    if (std::fabs(turn) > 0.5) turn = std::copysign(1, turn) - turn;
    return static_cast<double>(std::sin(pi * turn));
}

double cospi(double x) {
    return static_cast<double>(std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2)))));
}

double cyl_bessel_i0(double x) {
    return bessel_i(0, x);
}

double cyl_bessel_i1(double x) {
    return bessel_i(1, x);
}

double erfcinv(double y) {
    return static_cast<double>(wide_erfcinv(y));
}

double erfinv(double y) {
    return std::copysign(static_cast<double>(std::fabs(y) <= 0.5 ? invert_erf(y) : wide_erfcinv(1 - std::fabs(y))), y);
}

double erfcx(double x) {
    const Wide square = Wide(x) * x;
    if (x < 50) return static_cast<double>(std::exp(square) * std::erfc(Wide(x)));
    Wide term = 1, sum = 1; // The asymptotic series.
    for (int k = 1; k < 8; ++k) sum += term *= (1 - 2 * k) / (2 * square);
    return static_cast<double>(sum * inverse_root_pi / x);
}

double normcdf(double x) {
    return static_cast<double>(std::erfc(-x / root_two) / 2);
}

double normcdfinv(double y) {
    return static_cast<double>(0 - root_two * wide_erfcinv(2.0L * y));
}

double rcbrt(double x) {
    return static_cast<double>(1 / std::cbrt(Wide(x)));
}

double rsqrt(double x) {
    return static_cast<double>(1 / std::sqrt(Wide(x)));
}

} // namespace gridlens::cpu::special
