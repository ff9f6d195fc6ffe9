// The libraries and features that gridlens lacks, and the older ones that it keeps.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gridlens::ir {

struct Remark {
    std::string message, explanation;
};

/// For a header that was not found. Empty if it belongs to nothing known.
std::optional<Remark> remark_on_missing_header(std::string_view header);

/// For a name that is not declared.
std::optional<Remark> remark_on_unknown_name(std::string_view name);

/// For a name of our headers, if CUDA 13 no longer has it.
std::optional<Remark> remark_on_older_name(std::string_view name);

} // namespace gridlens::ir
