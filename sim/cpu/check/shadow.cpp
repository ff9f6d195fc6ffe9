#include "sim/cpu/check/shadow.h"

#include <algorithm>
#include <cstring>

namespace gridlens::cpu {

Stamp* Shadow::take(Kind kind, std::uint8_t shift) {
    const std::size_t bytes = (page_bytes >> shift) * stamps_of(kind) * sizeof(Stamp);
    return static_cast<Stamp*>(std::memset(pool_->take(bytes), 0, bytes));
}

void Shadow::prepare(Page& page, Kind kind, std::uint8_t shift) {
    if (!page.in_use) page = {{}, shift, true};
    if (page.shift > shift) {
        for (const Kind each : {Writes, Reads, Atomics, BlockAtomics}) {
            const Stamp* coarse = page.stamps[each];
            if (coarse == nullptr) continue;
            Stamp* fine = page.stamps[each] = take(each, shift);
            const std::size_t width = stamps_of(each);
            for (std::size_t location = 0; location < page_bytes >> shift; ++location) {
                std::copy_n(coarse + (location >> (page.shift - shift)) * width, width, fine + location * width);
            }
        }
        page.shift = shift;
    }
    if (page.stamps[kind] == nullptr) page.stamps[kind] = take(kind, page.shift);
}

} // namespace gridlens::cpu
