// How the runtime's messages name things.
#pragma once

#include "sim/device/allocation.h"
#include "sim/text/words.h"

namespace gridlens::runtime {

/// "dSrc", or "the buffer allocated on line 14".
inline std::string name_of(const Allocation& allocation) {
    if (!allocation.name.empty()) return allocation.name;
    return tr("the buffer allocated on line {}", allocation.where.line);
}

/// The student's words for something, or ours, marked with tr_later, where the source did not show them.
inline std::string or_else(const std::string& own_words, const char* ours) {
    return own_words.empty() ? tr(ours) : own_words;
}

} // namespace gridlens::runtime
