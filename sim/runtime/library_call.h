// What the calls of cuBLAS and cuRAND share: their own status codes, and checked operands in device memory.
#pragma once

#include "sim/runtime/runtime.h"

namespace gridlens::runtime {

/// Thrown inside a library's call that fails.
struct LibraryFailure {
    int status = 0;
    std::string reason; ///< Empty if a finding tells of it already.
};

struct LibraryStatuses {
    int failed_to_run; ///< For a failure of the runtime under it.
    const char* (*name_of)(int status);
};

/// Gives the status. Like the real libraries, it leaves cudaGetLastError alone.
int serve_library(const char* name, const LibraryStatuses& statuses, const std::function<void(Runtime&)>& body);

/// Runs of elements at a fixed distance: the columns of a matrix, or the single elements of a vector.
struct Strides {
    std::uint64_t length = 0, count = 1, distance = 0;

    std::uint64_t reach() const { return length == 0 || count == 0 ? 0 : (count - 1) * distance + length; }
};

/// An argument of the call being served that must be device memory. The routine works on a copy of it.
class DeviceOperand {
public:
    /// A library checks none of this, so a bad pointer or size is reported as a kernel's would be. `advice` is for a
    /// size.
    DeviceOperand(Runtime& runtime, const void* pointer, std::size_t argument, std::size_t element_size, Strides shape,
                  const char* advice);

    template <class Element>
    std::vector<Element> read(Runtime& runtime, Effects& effects) const {
        std::vector<Element> values(shape_.reach());
        read_bytes(runtime, effects, values.data());
        return values;
    }
    /// `values` has the operand's own layout. What lies between its runs is left alone.
    void write(Runtime& runtime, Effects& effects, const void* values) const;
    std::uint64_t reach() const { return shape_.reach(); }

private:
    void read_bytes(Runtime& runtime, Effects& effects, void* values) const;
    /// In bytes of the allocation.
    std::vector<Range> runs() const;

    Allocation* allocation_ = nullptr; ///< Null if it has no elements.
    std::uint64_t offset_ = 0, element_size_;
    Strides shape_;
};

} // namespace gridlens::runtime
