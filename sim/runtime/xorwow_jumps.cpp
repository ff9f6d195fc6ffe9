#include "sim/runtime/xorwow_jumps.h"

#include "sim/runtime/internal_variables.h"

namespace gridlens::runtime {
namespace {

using Polynomial = __gridlens_random::__bits160;

/// The generator's characteristic polynomial without its x^160, as the Berlekamp-Massey algorithm finds it from any
/// one bit of the state.
constexpr Polynomial characteristic{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e};
constexpr int log2_sequence_length = 67;

Polynomial times_x(Polynomial p) {
    const unsigned carry = 0U - (p.__e >> 31);
    return {(p.__a << 1) ^ (characteristic.__a & carry), (p.__b << 1 | p.__a >> 31) ^ (characteristic.__b & carry),
            (p.__c << 1 | p.__b >> 31) ^ (characteristic.__c & carry),
            (p.__d << 1 | p.__c >> 31) ^ (characteristic.__d & carry),
            (p.__e << 1 | p.__d >> 31) ^ (characteristic.__e & carry)};
}

Polynomial modular_product(Polynomial one, Polynomial other) {
    return __gridlens_random::__apply(one, times_x, other);
}

void fill_powers(Polynomial (&powers)[8][256], Polynomial base) {
    for (auto& of_byte : powers) {
        Polynomial power{1};
        for (Polynomial& entry : of_byte) {
            entry = power;
            power = modular_product(power, base);
        }
        base = power;
    }
}

} // namespace

const __gridlens_random::__jump_table& xorwow_jumps() {
    static __gridlens_random::__jump_table table;
    [[maybe_unused]] static const bool is_filled = [] {
        Polynomial base{2};
        fill_powers(table[0], base);
        for (int doubling = 0; doubling < log2_sequence_length; ++doubling) base = modular_product(base, base);
        fill_powers(table[1], base);
        return true;
    }();
    return table;
}

void place_xorwow_jumps(Runtime& runtime) {
    for (Allocation* table : variables_named(runtime, "__gridlens_xorwow_jumps"))
        runtime.device.write(*table, 0, xorwow_jumps(), table->size);
}

} // namespace gridlens::runtime
