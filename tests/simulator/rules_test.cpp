// The shared rules, against plain definitions; and the IR that the vectoriser emits from them, against the rules.
#include "sim/cpu/vectorise/emitted.h"
#include "sim/device/rules.h"
#include "sim/trace/element_at.h"

#include <doctest/doctest.h>

#include <cmath>

namespace gridlens::testing {
namespace {

/// IRBuilder folds constants, so the emitted rule's result can be read at once.
struct Folder {
    llvm::LLVMContext context;
    llvm::IRBuilder<> builder{context};

    cpu::Emitted operator()(std::uint64_t number) { return {&builder, builder.getInt64(number)}; }
    static std::uint64_t result(cpu::Emitted folded) {
        return llvm::cast<llvm::ConstantInt>(folded.value)->getZExtValue();
    }
};

TEST_CASE("the bounds rule holds at both ends, in each of its forms") {
    Folder emit;
    for (const std::int64_t size : {0, 3, 4, 12}) {
        for (const std::int64_t bytes : {1, 4, 16}) {
            for (std::int64_t offset = -17; offset <= 17; ++offset) {
                const bool wanted = offset >= 0 && offset + bytes <= size;
                CHECK(rules::is_inside<std::uint64_t>(offset, bytes, size) == wanted);
                CHECK((static_cast<std::uint64_t>(offset) < rules::starts_inside(bytes, size)) == wanted);
                CHECK((Folder::result(rules::is_inside(emit(offset), emit(bytes), emit(size))) != 0) == wanted);
            }
        }
    }
    for (std::uint64_t address = 0; address <= 16; ++address) {
        constexpr std::uint32_t by_eight = 7 << hooks::access::alignment_shift;
        CHECK(rules::is_aligned(address, by_eight) == (address % 8 == 0));
        CHECK((Folder::result(rules::is_aligned(emit(address), by_eight)) != 0) == (address % 8 == 0));
    }
}

TEST_CASE("a guard turns away those that fail it, unless it ends their loop") {
    using hooks::test::ends_loop;
    using hooks::test::stops_if_true;
    Folder emit;
    constexpr std::uint64_t active = 0b01111, found_true = 0b00011, passed = 0b10101;
    for (const auto& [flags, wanted] : {std::pair<std::uint32_t, std::uint64_t>{0, 0b1100},
                                        {stops_if_true, 0b0011},
                                        {ends_loop, 0b1000},
                                        {stops_if_true | ends_loop, 0b0010}}) {
        const std::uint64_t plain = rules::turned_away(flags, rules::fails_guard(flags, active, found_true), passed);
        const std::uint64_t emitted = Folder::result(
            rules::turned_away(flags, rules::fails_guard(flags, emit(active), emit(found_true)), emit(passed)));
        CHECK(plain == wanted);
        CHECK(emitted == wanted);
    }
}

TEST_CASE("an offset's element is rounded down") {
    for (const std::uint32_t size : {1U, 3U, 4U, 12U}) {
        for (int offset = -25; offset <= 25; ++offset)
            CHECK(element_at(offset, size) == std::lround(std::floor(offset / static_cast<double>(size))));
    }
    CHECK(element_at(INT64_MIN, 3) == INT64_MIN / 3 - 1);
}

} // namespace
} // namespace gridlens::testing
