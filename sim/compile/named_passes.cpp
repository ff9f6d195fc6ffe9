#include "sim/compile/named_passes.h"

#include "sim/text/words.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace gridlens::ir {

const std::filesystem::path& ir_dump_folder() {
    // Settled at first use: the user's program may change the working folder before a kernel is vectorised.
    static const std::filesystem::path folder = [] {
        const char* chosen = std::getenv("GRIDLENS_DUMP_IR");
        return chosen != nullptr && *chosen != '\0' ? std::filesystem::absolute(chosen) : std::filesystem::path();
    }();
    return folder;
}

void dump_ir(OwnedModule& owned, std::string_view name) {
    if (ir_dump_folder().empty() || owned.stage.empty()) return;
    std::string text;
    llvm::raw_string_ostream(text) << *owned.module;
    std::error_code shown_by_the_write;
    std::filesystem::create_directories(ir_dump_folder(), shown_by_the_write);
    const auto path = ir_dump_folder() / fmt::format("{}-{:02}-{}.ll", owned.stage, owned.dumps++, name);
    if (!(std::ofstream(path) << text << std::flush)) {
        throw std::runtime_error(
            tr("{} could not be written. Set GRIDLENS_DUMP_IR to a folder of yours, or unset it.", path.string()));
    }
}

void run_named_pass(OwnedModule& owned, std::string_view name, const std::function<void()>& pass) {
    pass();
    dump_ir(owned, name);
    std::string problems;
    llvm::raw_string_ostream stream(problems);
    bool debug_information_is_broken = false; // No code is generated from it.
    if (llvm::verifyModule(*owned.module, &stream, &debug_information_is_broken)) {
        throw std::runtime_error(
            fmt::format("internal error: invalid IR after the pass {} of {}: {}", name, owned.stage, problems));
    }
}

} // namespace gridlens::ir
