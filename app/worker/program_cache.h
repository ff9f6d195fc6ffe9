// Keeps the compiled program for as long as its sources, their files and the architecture stay the same.
#pragma once

#include "app/worker/runnable.h"
#include "sim/device/architecture.h"

#include <map>
#include <memory>

namespace gridlens::process {

class ProgramCache {
public:
    /// Null if `sources` need a compile.
    Runnable* find(const Sources& sources, Architecture architecture) const;
    Runnable& compile(const Sources& sources, Architecture architecture);
    /// After a failure, which a file that does not exist yet may cure.
    void forget() { program_.reset(); }

private:
    Sources sources_;
    Architecture architecture_;
    std::unique_ptr<Runnable> program_;
    std::map<std::string, std::optional<std::string>> contents_; ///< By path; none for a file that cannot be read.
    bool is_stale_ = false;
};

} // namespace gridlens::process
