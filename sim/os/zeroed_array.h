// A large table of which a launch may touch very little: the system hands out its zeroed pages only when used.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace gridlens {

/// All bits zero must be a valid `Entry`.
template <class Entry>
class ZeroedArray {
public:
    ZeroedArray() = default;
    explicit ZeroedArray(std::size_t size) : entries_(static_cast<Entry*>(std::calloc(size + 1, sizeof(Entry)))) {
        if (!entries_) throw std::bad_alloc();
    }

    Entry& operator[](std::size_t index) const { return entries_.get()[index]; }
    Entry* data() const { return entries_.get(); }

private:
    struct Free {
        void operator()(Entry* entries) const { std::free(static_cast<void*>(entries)); }
    };
    std::unique_ptr<Entry, Free> entries_;
};

} // namespace gridlens
