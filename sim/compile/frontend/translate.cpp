#include "sim/compile/frontend/translate.h"

#include "sim/compile/frontend/child_launches.h"
#include "sim/compile/frontend/clang_thread.h"
#include "sim/compile/frontend/code_scanner.h"
#include "sim/compile/frontend/explain.h"
#include "sim/compile/frontend/leading_includes.h"
#include "sim/compile/frontend/link_side.h"
#include "sim/text/file_kind.h"
#include "sim/text/words.h"

#include <algorithm>
#include <set>

namespace gridlens::ir {
namespace {

std::vector<Unit> open_units(const Sources& sources, SourceStore& store) {
    if (sources.files.empty()) throw std::runtime_error(tr("There is no file to compile. Name a .cu file."));
    std::vector<Unit> units;
    for (const SourceInput& input : sources.files) {
        const StoredFile& file = store.open_input(input);
        if (file.number == units.size()) units.push_back({&file, language_of(file.source)});
    }
    // Headers come along when a whole folder is named. The files that include them compile them.
    const auto is_header = [](const Unit& unit) { return file_kind(unit.file->source.path) == FileKind::Header; };
    if (!std::all_of(units.begin(), units.end(), is_header)) std::erase_if(units, is_header);
    return units;
}

std::size_t count_cuda(const std::vector<Unit>& units) {
    return std::count_if(units.begin(), units.end(), [](const Unit& unit) { return unit.language == Language::Cuda; });
}

std::vector<Macro> distinct_macros(const LinkedSide& device, const LinkedSide& host) {
    std::vector<Macro> macros;
    std::set<Location> seen;
    for (const LinkedSide* side : {&device, &host})
        for (const Macro& macro : side->observations.macros)
            if (seen.insert(macro.where).second) macros.push_back(macro);
    return macros;
}

/// nvcc lets a __host__ __device__ function call host code, as long as no kernel calls it. So does Clang, if it is
/// inline.
void amend_two_sided_function(const Diagnostic& error, const Observations& observations,
                              std::set<Amendment>& amendments) {
    if (!error.message.starts_with("reference to __host__") ||
        !error.message.ends_with("in __host__ __device__ function"))
        return;
    for (const auto& [start, last_line] : observations.two_sided_functions)
        if (start.file == error.where.file && start.line <= error.where.line && error.where.line <= last_line)
            amendments.insert({start, 0, "\n#ifdef __CUDA_ARCH__\ninline\n#endif"});
}

void collect_amendments(const Observations& observations, const std::vector<SourceFile>& files,
                        std::set<Amendment>& amendments) {
    amendments.insert(observations.amendments.begin(), observations.amendments.end());
    std::vector<std::string> code(files.size());
    for (const CompilerMessage& message : observations.messages) {
        if (message.severity != Severity::Error || message.where.line == 0) continue;
        const std::uint32_t file = message.where.file;
        if (code[file].empty()) code[file] = code_only(files[file].text);
        amend_for_error(message, message.operands, code[file], amendments);
        if (launches_from_device(message)) amend_child_launch(message.where, code[file], amendments);
        amend_two_sided_function(message, observations, amendments);
    }
}

Translation translate_units(const Sources& sources, Architecture architecture, SourceStore& store,
                            std::set<Amendment>& amendments) {
    std::vector<Unit> units = open_units(sources, store);
    if (count_cuda(units) == 0) units.front().language = Language::Cuda; // There is always a device module.
    Toolchain toolchain = find_toolchain(sources);
    toolchain.architecture = architecture;
    toolchain.is_relocatable = count_cuda(units) > 1;
    for (Unit& unit : units) unit.preamble = preamble_of(*unit.file, unit.language, toolchain, store);

    ClangThread device_job(
        std::packaged_task<LinkedSide()>([&] { return link_side(units, Side::Device, toolchain, store); }));
    LinkedSide host = link_side(units, Side::Host, toolchain, store);
    LinkedSide device = device_job.get();

    Translation result;
    result.program.files = store.files();
    result.program.macros = distinct_macros(device, host);
    result.program.has_main = host.has_main;
    for (const LinkedSide* side : {&device, &host})
        collect_amendments(side->observations, result.program.files, amendments);
    std::vector<CompilerMessage>& messages = device.observations.messages;
    messages.insert(messages.end(), host.observations.messages.begin(), host.observations.messages.end());
    std::vector<Diagnostic>& diagnostics = result.program.diagnostics;
    diagnostics = store.encoding_notes();
    for (Diagnostic& one : explain_messages(messages, result.program.files)) diagnostics.push_back(std::move(one));
    if (std::any_of(diagnostics.begin(), diagnostics.end(), [](auto& one) { return one.severity == Severity::Error; }))
        return result;

    fill_constant_shadows(host, device);
    result.host_bitcode = std::move(host.bitcode);
    result.device_bitcode = std::move(device.bitcode);
    result.file_numbers = store.numbers_by_name();
    result.comparisons = std::move(device.observations.comparisons);
    result.assignments = std::move(device.observations.assignments);
    result.managed_symbols = std::move(device.managed_symbols);
    return result;
}

Translation attempt(const Sources& sources, Architecture architecture, std::set<Amendment>& amendments) {
    SourceStore store(sources, amendments);
    try {
        return translate_units(sources, architecture, store, amendments);
    } catch (const std::runtime_error& error) {
        Translation failed;
        failed.program.files = store.files();
        failed.program.diagnostics = store.encoding_notes();
        failed.program.diagnostics.push_back({Severity::Error, {}, error.what()});
        return failed;
    }
}

} // namespace

Translation translate(const Sources& sources, Architecture architecture) {
    constexpr int most_attempts = 4;
    std::set<Amendment> amendments;
    for (int count = 1;; ++count) {
        const std::size_t known = amendments.size();
        Translation result = attempt(sources, architecture, amendments);
        if (amendments.size() == known || count == most_attempts) return result;
    }
}

} // namespace gridlens::ir
