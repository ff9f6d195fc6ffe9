#include "sim/compile/host/line_table.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace gridlens::ir {
namespace {

std::uint64_t offset_of_main(const llvm::object::ObjectFile& object) {
    for (const llvm::object::SymbolRef& symbol : object.symbols()) {
        if (llvm::cantFail(symbol.getName()) == "main") return llvm::cantFail(symbol.getValue());
    }
    return 0;
}

/// DWARF splits a path into a folder and a name.
std::optional<std::uint32_t> number_of_file(const llvm::DWARFDebugLine::LineTable& table, std::uint64_t index,
                                            const Translation& translation) {
    using Kind = llvm::DILineInfoSpecifier::FileLineInfoKind;
    for (const Kind kind : {Kind::RelativeFilePath, Kind::AbsoluteFilePath, Kind::RawValue}) {
        std::string name;
        table.getFileNameByIndex(index, "", kind, name);
        const auto found = translation.file_numbers.find(name);
        if (found != translation.file_numbers.end()) return found->second;
    }
    return std::nullopt;
}

} // namespace

LineTable::LineTable(std::string_view object_file, const void* main_address, const Translation& translation) {
    const auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object_file, "host"}));
    const std::uintptr_t base = reinterpret_cast<std::uintptr_t>(main_address) - offset_of_main(*object);
    const auto dwarf = llvm::DWARFContext::create(*object);
    for (const auto& unit : dwarf->compile_units()) {
        const llvm::DWARFDebugLine::LineTable* table = dwarf->getLineTableForUnit(unit.get());
        if (table == nullptr) continue;
        std::map<std::uint64_t, std::optional<std::uint32_t>> files;
        for (const llvm::DWARFDebugLine::Row& row : table->Rows) {
            // Line 0 is code that the optimiser merged from several lines; the line before it is the best guess.
            if (row.Line == 0 && !row.EndSequence) continue;
            if (!files.contains(row.File)) files[row.File] = number_of_file(*table, row.File, translation);
            Location& where = rows_[base + row.Address.Address];
            if (files[row.File] && !row.EndSequence) where = {*files[row.File], row.Line, row.Column};
        }
    }
}

Location LineTable::find(const void* address) const {
    const auto after = rows_.upper_bound(reinterpret_cast<std::uintptr_t>(address));
    return after == rows_.begin() ? Location{} : std::prev(after)->second;
}

} // namespace gridlens::ir
