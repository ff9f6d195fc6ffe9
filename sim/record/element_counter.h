// Counts how often each element of a buffer is used, at a price that follows the runs of elements and not their number.
#pragma once

#include "sim/trace/cost.h"

#include <array>
#include <functional>
#include <memory>

namespace gridlens::record {

class ElementCounter {
public:
    /// `begin` is below `end`.
    void add(std::uint64_t begin, std::uint64_t end, std::uint32_t times) {
        if (begin == open_.end && times == open_.times) {
            open_.end = end;
        } else if (begin == open_.begin && end == open_.end) {
            open_.times += times;
        } else {
            close();
            open_ = {begin, end, times};
        }
    }
    void add(ElementCounter& other);
    /// Gives each longest run of elements with one count, other than 0, in order.
    void for_each_run(const std::function<void(ReadRun)>& visit);

private:
    static constexpr std::uint64_t page_size = 1024;
    using Page = std::array<std::uint32_t, page_size>;

    void close() {
        if (open_.times == 0) return;
        rise_at(open_.begin) += open_.times;
        rise_at(open_.end) -= open_.times;
        open_ = {};
    }
    std::uint32_t& rise_at(std::uint64_t element) {
        const std::uint64_t page = element / page_size;
        if (page >= rises_.size() || rises_[page] == nullptr) [[unlikely]]
            add_page(page);
        return (*rises_[page])[element % page_size];
    }
    void add_page(std::uint64_t page);

    ReadRun open_;                             ///< The latest, which the next may lengthen.
    std::vector<std::unique_ptr<Page>> rises_; ///< Each element's count less that of the one before, modulo 2^32.
};

} // namespace gridlens::record
