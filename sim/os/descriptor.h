// A file descriptor that closes itself.
#pragma once

#include <cstddef>
#include <utility>

namespace gridlens {

class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// -1 for none, which poll() skips.
    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

/// Waits until all is written. False, with errno set, if it cannot be.
bool write_all(int descriptor, const void* data, std::size_t size);

/// Waits until all is read. False if the other end closes first.
bool read_all(int descriptor, void* data, std::size_t size);

} // namespace gridlens
