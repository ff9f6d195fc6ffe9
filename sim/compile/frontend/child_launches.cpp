#include "sim/compile/frontend/child_launches.h"

#include "sim/compile/frontend/code_scanner.h"
#include "sim/device/kernel_hash.h"

#include <fmt/core.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>

namespace gridlens::ir {
namespace {

/// Three of a sign, which Visual Studio's formatter spreads out.
std::string_view find_chevron(std::string_view code, char sign) {
    for (std::size_t start = 0; (start = code.find(sign, start)) != none; ++start) {
        std::size_t end = start + 1;
        int count = 1;
        for (; end < code.size() && count < 3 && (code[end] == sign || code[end] == ' '); ++end)
            count += code[end] == sign ? 1 : 0;
        if (count == 3) return code.substr(start, end - start);
    }
    return {};
}

} // namespace

bool launches_from_device(const CompilerMessage& message) {
    const auto refuses = [](const Diagnostic& part) {
        const std::string_view text = part.message;
        if (text.find("to __global__ function") == none) return false;
        return text.ends_with(" __global__ function") || text.ends_with("from __device__ function") ||
               text.ends_with("in __device__ function");
    };
    return refuses(message) || std::ranges::any_of(message.notes, refuses);
}

void amend_child_launch(Location where, std::string_view code, std::set<Amendment>& amendments) {
    std::size_t start = offset_of(where, code);
    const std::string_view statement = code.substr(start, code.find(';', start) - start);
    const std::string_view opening = find_chevron(statement.substr(0, statement.find('(')), '<');
    if (opening.empty()) return;
    const std::string_view closing = find_chevron(statement.substr(opening.data() - statement.data()), '>');
    if (closing.empty()) return;
    while (start > 0 && (is_name_character(code[start - 1]) || code[start - 1] == ':')) --start;

    const auto place = [&](std::size_t offset) { return location_of(offset, code, where.file); };
    const auto replace = [&](std::string_view part, const char* text) {
        amendments.insert({place(part.data() - code.data()), static_cast<std::uint32_t>(part.size()), text});
    };
    const Location name = place(start);
    amendments.insert({{name.file, 1, 1}, 0, "#include <gridlens/child_launch.h>"});
    amendments.insert({name, 0, fmt::format(" __gridlens_child<{}, {}, {}, ", name.file, name.line, name.column)});
    replace(opening, " >(");
    replace(closing, ")");
}

void name_child_kernels(llvm::Module& module) {
    llvm::Function* hash = module.getFunction("__gridlens_kernel_hash");
    if (hash == nullptr) return;
    for (llvm::User* user : llvm::make_early_inc_range(hash->users())) {
        auto* call = llvm::cast<llvm::CallInst>(user);
        const llvm::StringRef symbol = call->getArgOperand(0)->stripPointerCasts()->getName();
        call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), kernel_hash(symbol)));
        call->eraseFromParent();
    }
    hash->eraseFromParent();
}

} // namespace gridlens::ir
