#include "sim/cpu/math/device_math.h"

#include <doctest/doctest.h>

#include <cfenv>
#include <climits>
#include <cmath>
#include <string>

namespace gridlens::testing {
namespace {

template <class Result, class... Arguments>
Result call(const std::string& name, Arguments... arguments) {
    void* function = cpu::find_device_math("__nv_" + name);
    REQUIRE_MESSAGE(function != nullptr, name);
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

} // namespace

TEST_CASE("conversions to integers saturate as a GPU's do") {
    CHECK(call<int>("float2int_rn", 2.5F) == 2);
    CHECK(call<int>("float2int_rd", -0.5F) == -1);
    CHECK(call<int>("float2int_rz", 0x1p31F) == INT_MAX);
    CHECK(call<int>("double2int_ru", 2147483646.5) == INT_MAX);
    CHECK(call<int>("float2int_rz", NAN) == 0);
    CHECK(call<unsigned>("float2uint_rz", -3.0F) == 0);
    CHECK(call<unsigned long long>("double2ull_rz", 0x1p64) == ULLONG_MAX);
    CHECK(call<long long>("float2ll_rn", NAN) == LLONG_MIN);
}

TEST_CASE("directed rounding goes the named way, and leaves the processor's mode alone") {
    CHECK(call<float>("fadd_ru", 1.0F, 1e-30F) == std::nextafter(1.0F, 2.0F));
    CHECK(call<float>("fadd_rz", -1.0F, -1e-30F) == -1.0F);
    CHECK(call<double>("fma_rd", 1.0, 1.0, -1e-300) == std::nextafter(1.0, 0.0));
    CHECK(call<float>("int2float_ru", (1 << 24) + 1) == (1 << 24) + 2);
    CHECK(call<double>("ull2double_rd", ULLONG_MAX) == std::nextafter(0x1p64, 0.0));
    CHECK(std::fegetround() == FE_TONEAREST);
}

TEST_CASE("the inverse error functions invert, far into the tails") {
    for (const double x : {1e-300, 1e-9, 0.3, 0.6, 1.5}) {
        CHECK(call<double>("erfinv", std::erf(-x)) / x == doctest::Approx(-1).epsilon(1e-14));
    }
    for (const double x : {-1.0, 0.1, 0.7, 5.0, 26.0}) {
        CHECK(call<double>("erfcinv", std::erfc(x)) == doctest::Approx(x).epsilon(1e-14));
        CHECK(call<double>("normcdfinv", call<double>("normcdf", -x)) == doctest::Approx(-x).epsilon(1e-14));
    }
    CHECK(call<double>("erfinv", 1.0) == INFINITY);
    CHECK(std::isnan(call<double>("erfinv", 1.5)));
}

TEST_CASE("special values") {
    CHECK(call<double>("sinpi", 1e15 + 0.5) == 1);
    CHECK(call<double>("cospi", 2.5) == 0);
    CHECK(call<double>("cyl_bessel_i1", -3.0) == doctest::Approx(-std::cyl_bessel_i(1, 3.0)).epsilon(1e-14));
    CHECK(call<double>("erfcx", 50.0) == doctest::Approx(call<double>("erfcx", 50 - 1e-12)).epsilon(1e-14));
    CHECK(!std::signbit(call<float>("logf", -1.0F)));
    CHECK(cpu::find_device_math("__nv_nothing") == nullptr);
}

} // namespace gridlens::testing
