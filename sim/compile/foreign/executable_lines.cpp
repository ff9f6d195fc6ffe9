#include "sim/compile/foreign/executable_lines.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace gridlens::ir {

struct ExecutableLines::State {
    std::unique_ptr<llvm::object::ObjectFile> object;
    std::unique_ptr<llvm::DWARFContext> dwarf;
};

ExecutableLines::ExecutableLines(std::string_view executable) : state_(std::make_unique<State>()) {
    auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile({executable, "program"}));
    if (!object) return;
    state_->object = std::move(*object);
    // The program's own standard error is no place for complaints about its debug information.
    state_->dwarf = llvm::DWARFContext::create(*state_->object, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                               nullptr, "", llvm::consumeError, llvm::consumeError);
}

ExecutableLines::~ExecutableLines() = default;

Location ExecutableLines::users_line(std::span<const std::uint64_t> returns, const Translation& translation) const {
    if (!state_->dwarf) return {};
    const llvm::DILineInfoSpecifier wanted(llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
    for (const std::uint64_t offset : returns) {
        const llvm::DIInliningInfo frames = state_->dwarf->getInliningInfoForAddress({offset - 1}, wanted);
        for (std::uint32_t depth = 0; depth < frames.getNumberOfFrames(); ++depth) {
            const llvm::DILineInfo& frame = frames.getFrame(depth);
            const auto file = translation.file_numbers.find(frame.FileName);
            if (file != translation.file_numbers.end() && frame.Line != 0)
                return {file->second, frame.Line, frame.Column};
        }
    }
    return {};
}

} // namespace gridlens::ir
