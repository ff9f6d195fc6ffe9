// Zeroed memory straight from the system, which costs nothing until it is touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gridlens {

class Mapping {
public:
    Mapping() = default;
    /// Throws std::bad_alloc. Huge pages suit memory that will be used densely.
    Mapping(std::size_t bytes, bool huge_pages);
    Mapping(Mapping&& other) noexcept { *this = std::move(other); }
    Mapping& operator=(Mapping&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Mapping();

    std::uint8_t* data() const { return data_; }

private:
    std::uint8_t* data_ = nullptr;
    std::size_t bytes_ = 0;
};

} // namespace gridlens
