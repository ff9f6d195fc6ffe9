#include "sim/os/mapping.h"

#include <sys/mman.h>

#include <new>

namespace gridlens {

Mapping::Mapping(std::size_t bytes, bool huge_pages) : bytes_((bytes + 4095) & ~std::size_t{4095}) {
    constexpr std::size_t huge_page = 2 << 20;
    const std::size_t slack = huge_pages ? huge_page : 0;
    void* mapped =
        mmap(nullptr, bytes_ + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<std::uint8_t*>(mapped);
    if (!huge_pages) return;
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % huge_page;
    if (lead != 0) munmap(data_, lead);
    data_ += lead;
    munmap(data_ + bytes_, slack - lead);
    madvise(data_, bytes_, MADV_HUGEPAGE);
}

Mapping::~Mapping() {
    if (data_ != nullptr) munmap(data_, bytes_);
}

} // namespace gridlens
