#include "sim/device/byte_set.h"
#include "tests/simulator/rig.h"

#include <doctest/doctest.h>

namespace gridlens::testing {
namespace {

TEST_CASE("a byte set holds what a plain list of flags holds") {
    Dice dice(9);
    for (int round = 0; round < 400; ++round) {
        const int size = dice.one_of({300, 2048, 5000});
        std::vector<ByteSet> sets(2, ByteSet(size));
        std::vector<std::string> flags(2, std::string(size, '-'));
        for (int change = 0; change < 8; ++change) {
            const int which = dice.between(0, 1), bytes = dice.between(0, size / dice.one_of({2, 3, 30}));
            const int offset = dice.between(0, size - bytes), from = dice.between(0, size - bytes);
            const int kind = dice.between(0, 5);
            if (kind == 0) {
                sets[which].add(sets[1 - which]);
                for (int at = 0; at < size; ++at) flags[which][at] = std::max(flags[0][at], flags[1][at]);
            } else if (kind == 1) {
                sets[which].assign(offset, sets[1 - which], from, bytes);
                flags[which].replace(offset, bytes, flags[1 - which], from, bytes);
            } else {
                sets[which].add(offset, bytes);
                flags[which].replace(offset, bytes, bytes, 'x');
            }
            std::string listed(size, '?');
            for (const Range range : sets[which].ranges())
                listed.replace(range.begin, range.end - range.begin, range.end - range.begin, 'x');
            for (const Range range : sets[which].gaps())
                listed.replace(range.begin, range.end - range.begin, range.end - range.begin, '-');
            CHECK(listed == flags[which]);
            CHECK(sets[which].contains(from, bytes) == (flags[which].substr(from, bytes) == std::string(bytes, 'x')));
        }
    }
}

} // namespace
} // namespace gridlens::testing
