// The functions that CUDA adds to the C maths library.
#pragma once

namespace gridlens::cpu::special {

double cospi(double x);
double cyl_bessel_i0(double x);
double cyl_bessel_i1(double x);
double erfcinv(double y);
double erfcx(double x);
double erfinv(double y);
double normcdf(double x);
double normcdfinv(double y);
double rcbrt(double x);
double rsqrt(double x);
double sinpi(double x);

} // namespace gridlens::cpu::special
