#include "sim/record/element_counter.h"

namespace gridlens::record {

void ElementCounter::add_page(std::uint64_t page) {
    if (page >= rises_.size()) rises_.resize(page + 1);
    rises_[page] = std::make_unique<Page>();
}

void ElementCounter::add(ElementCounter& other) {
    other.for_each_run([&](ReadRun run) { add(run.begin, run.end, run.times); });
}

void ElementCounter::for_each_run(const std::function<void(ReadRun)>& visit) {
    close();
    ReadRun run;
    for (std::uint64_t page = 0; page < rises_.size(); ++page) {
        for (std::uint64_t at = 0; rises_[page] != nullptr && at < page_size; ++at) {
            const std::uint32_t rise = (*rises_[page])[at];
            if (rise == 0) continue;
            run.end = page * page_size + at;
            if (run.times != 0) visit(run);
            run = {run.end, 0, run.times + rise};
        }
    }
}

} // namespace gridlens::record
