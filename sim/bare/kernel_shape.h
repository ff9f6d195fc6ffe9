// Guesses from a kernel's text what launch its author had in mind. The guesses only choose defaults, which are shown.
#pragma once

#include "sim/trace/program.h"

#include <optional>
#include <string_view>

namespace gridlens::runtime {

class KernelShape {
public:
    KernelShape(const Program& program, const Kernel& kernel);

    /// 1 to 3.
    int dimensions() const;
    bool uses(std::string_view word) const;
    /// Whether something is compared with `name` as its upper limit.
    bool is_limit(std::string_view name) const;
    /// A constant that an index is compared with: the N of `i < N`.
    std::optional<std::uint64_t> constant_limit() const;
    /// The sides of its first __shared__ array, without any halo or padding; or empty.
    std::vector<std::uint64_t> tile() const;
    /// Whether the kernel uses the values behind a pointer, as opposed to storing or atomically adding to them.
    bool reads(std::string_view pointer) const;

private:
    std::optional<std::uint64_t> value_of(std::string_view word) const;

    const Program& program_;
    std::vector<std::string_view> tokens_; ///< Of the body, and of the device functions before it.
    std::size_t body_ = 0;                 ///< Where the kernel's own tokens start.
};

} // namespace gridlens::runtime
