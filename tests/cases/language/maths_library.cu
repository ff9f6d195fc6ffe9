// Calls every family of the device's maths library, and checks each against an identity or a known value.
#include <assert.h>
#include <cmath>
#include <limits>

template <class T> __device__ bool near(T got, double want)
{
    return fabs(got - want) <= 32 * std::numeric_limits<T>::epsilon() * fmax(1.0, fabs(want));
}

template <class T> __global__ void overloads(T x) // 0.75
{
    static_assert(sizeof(sin(x) + exp2(x) + round(x) + fmax(x, x) + rsqrt(x) + std::cbrt(x) + abs(x)) == sizeof(T));
    assert(near(asin(sin(x)), x) && near(acos(cos(x)), x) && near(atan(tan(x)), x));
    assert(near(asinh(sinh(x)), x) && near(acosh(cosh(x)), x) && near(atanh(tanh(x)), x));
    assert(near(log(exp(x)), x) && near(log2(exp2(x)), x) && near(log10(exp10(x)), x) && near(log1p(expm1(x)), x));
    assert(near(erfinv(erf(x)), x) && near(erfcinv(erfc(x)), x) && near(normcdfinv(normcdf(x)), x));
    assert(near(erfcx(x), exp(x * x) * erfc(x)) && near(exp(lgamma(x)), tgamma(x)));
    assert(near(sinpi(x), M_SQRT1_2) && near(cospi(x), -M_SQRT1_2) && near(atan2(x, x), M_PI_4));
    assert(near(rsqrt(x) * sqrt(x), 1) && near(rcbrt(x) * cbrt(x), 1) && near(hypot(x, T(1)), 1.25));
    assert(near(pow(x, 2), 0.5625) && near(pow(x, T(-1)), 4 / 3.0) && near(cyl_bessel_i0(4 * x / 3), 1.2660658777520084));
    assert(floor(-x) == -1 && ceil(x) == 1 && trunc(-x) == 0 && rint(x + 1.75f) == 2 && round(x + 1.75f) == 3);
    assert(lrint(x + 1.75f) == 2 && llround(x + 1.75f) == 3 && ilogb(x) == -1 && logb(x) == -1);
    assert(fmod(4 * x, T(2)) == 1 && remainder(4 * x, T(2)) == -1 && fdim(x, T(1)) == 0 && ldexp(x, 2) == 3);
    assert(fmin(x, T(NAN)) == x && copysign(x, T(-0.0)) == -x && nextafter(x, T(1)) > x && scalbln(x, 2L) == 3);
    assert(isnan(sqrt(-x)) && std::isinf(x / 0) && isfinite(x) && signbit(-x));

    int exponent, quotient;
    T whole, sine, cosine;
    assert(frexp(4 * x, &exponent) == x && exponent == 2);
    assert(modf(x + 2, &whole) == x && whole == 2);
    assert(remquo(8 * x, T(2), &quotient) == 0 && quotient == 3);
    sincos(x, &sine, &cosine);
    assert(near(sine, sin(x)) && near(cosine, cos(x)));
}

__global__ void intrinsics(float one, int n) // 1, 3
{
    assert(norm3df(one, 2, 2) == 3 && near(rnorm4d(one, 1, 1, 1), 0.5) && near(rhypotf(3 * one, 4), 0.2));
    assert(fabs(j0(one) - 0.76519769) < 1e-5 && fabs(jn(2, one) - 0.11490348) < 1e-5 && fabs(y1f(one) + 0.78121282) < 1e-5);
    assert(fabsf(__sinf(one) - 0.841471f) < 1e-5f && fabsf(__logf(__expf(one)) - 1) < 1e-5f && isnan(__powf(-one, 2)));
    assert(__fdiv_ru(one, 3) == nextafterf(__fdiv_rd(one, 3), 1) && __fsqrt_rz(2 * one) < __fsqrt_ru(2 * one));
    assert(__dsub_rd(one, 1e-30) < 1 && __dsub_ru(one, 1e-30) == 1 && __fmaf_ru(one, one, 1e-30f) > 1);
    assert(__ull2float_rz(~0ull - n) < 0x1p64f && __double2uint_rd(-one) == 0 && __double2int_rn(n - 0.5) == 2);
    assert(min(n, 2u) == 2 && max(one, 2.0) == 2 && llmin(n, -1) == -1 && abs(-n) == 3);
    assert(__fns(0b101100, 0, n) == 5 && __dp4a(0x0102ff04, n * 0x01010101, 1) == 19 && __mul24(-n, 1 << 24 | 2) == -6);
    assert(__funnelshift_rc(1, n, 40) == 3 && __rhadd(n, 2) == 3 && __hiloint2double(__double2hiint(one), 0) == 1);
}

int main()
{
    overloads<<<1, 1>>>(0.75f);
    overloads<<<1, 1>>>(0.75);
    intrinsics<<<1, 1>>>(1, 3);
    return cudaDeviceSynchronize() != cudaSuccess || rsqrtf(4) != 0.5f || min(1, 2) != 1;
}
