#include "app/guest/guest_build.h"

#include "app/languages/installed.h"
#include "app/languages/mojo_messages.h"
#include "sim/compile/foreign/describe_mojo.h"
#include "sim/compile/foreign/indented_source.h"
#include "sim/os/command_output.h"
#include "sim/os/resources.h"
#include "sim/os/scratch_folder.h"
#include "sim/text/text_file.h"
#include "sim/text/words.h"

#include <fstream>
#include <sstream>

namespace gridlens::process {
namespace {

namespace fs = std::filesystem;

std::string bytes_in(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

/// False if it cannot be used.
bool accept(const Installation& found, Program& program) {
    if (found.problem.empty()) return true;
    program.diagnostics.push_back(
        {found.is_usable() ? Severity::Warning : Severity::Error, {}, found.problem, found.next_step});
    return found.is_usable();
}

void build_numba(GuestBuild& build, const fs::path& copy) {
    Program& program = build.translation.program;
    const SourceFile& script = program.files.front();
    save_file(copy, script.text);
    const Installation numba = find_numba(copy);
    if (!accept(numba, program)) return;
    if (numba.syntax_error) program.diagnostics.push_back(*numba.syntax_error);
    program.has_main = true;
    build.file = script.text;
    build.command = {numba.program, "-B", "-u", resource_folder() / "numba" / "run.py"};
    // Numba's own simulator would hide the kernels, and its warning of a small grid is about speed on a GPU.
    build.settings = {"NUMBA_ENABLE_CUDASIM=0", "NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS=0", "PYTHONIOENCODING=utf-8"};
}

/// Mojo compiles a kernel only where something asks for it.
std::string main_that_compiles(const std::vector<std::string>& kernels) {
    std::string text =
        "\n\ndef main() raises:\n    from max.gpu.host import DeviceContext\n    var ctx = DeviceContext()\n";
    for (const std::string& kernel : kernels) text += "    _ = ctx.compile_function[" + kernel + "]()\n";
    return text;
}

void build_mojo(GuestBuild& build, const Sources& sources, const fs::path& copy) {
    constexpr std::array<std::string_view, 3> positions{"thread_idx", "block_idx", "global_idx"};
    ir::Translation& translation = build.translation;
    Program& program = translation.program;
    const Installation mojo = find_mojo();
    if (!accept(mojo, program)) return;
    const std::string text = program.files.front().text;
    const ir::IndentedSource source(text);
    program.has_main = source.defines("main");
    save_file(copy, program.has_main ? text : text + main_that_compiles(source.plain_functions_using(positions)));
    translation.file_numbers[copy] = 0;

    const fs::path folder = copy.parent_path(), own_folder = fs::absolute(program.files.front().path).parent_path();
    const auto command = [&](std::initializer_list<std::string> more) {
        std::vector<std::string> words{mojo.program, "build", copy, "--target-accelerator",
                                       "sm_80",      "-O0",   "-I", own_folder};
        for (const std::string& included : sources.include_folders) words.insert(words.end(), {"-I", included});
        for (const std::string& define : sources.defines) words.insert(words.end(), {"-D", define});
        words.insert(words.end(), more);
        return words;
    };
    // Mojo's cache ignores paths and line numbers, and would give those of an earlier build of the same code.
    std::vector<std::string> settings = mojo_settings();
    settings.push_back("MODULAR_CACHE_DIR=" + (folder / "cache").string());
    StartedCommand kernels(command({"-g", "--emit", "llvm", "-o", folder / "host.ll"}), settings);
    std::optional<StartedCommand> host;
    if (program.has_main) host.emplace(command({"--debug-level", "line-tables", "-o", folder / "host"}), settings);
    CommandOutput built = kernels.finish();
    if (built.status == 0 && host) built = host->finish();
    if (built.status != 0) {
        for (Diagnostic& error : mojo_errors(built.text, copy, program.files))
            program.diagnostics.push_back(std::move(error));
        return;
    }
    build.file = bytes_in(folder / "host");
    build.settings = mojo_settings();

    std::map<fs::path, std::string> by_name;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().string().ends_with(".nvptx.ll")) by_name[entry.path()] = bytes_in(entry.path());
    }
    std::vector<std::string> modules;
    modules.reserve(by_name.size());
    for (auto& [name, module] : by_name) modules.push_back(std::move(module));
    ir::ForeignCode code(modules);
    // The library's own files have relative names.
    for (const std::string& path : ir::files_named_in(code)) {
        if (fs::path(path).is_absolute() && fs::exists(path)) add_guest_file(translation, path);
    }
    ir::ForeignDescription description = ir::describe_mojo(code, translation);
    build.module.emplace(GuestModule{std::move(description), std::move(code)});
}

} // namespace

std::filesystem::path stand_in_folder() {
    return program_folder().parent_path() / "lib" / "gridlens" / "stand-in";
}

std::uint32_t add_guest_file(ir::Translation& translation, const std::string& path) {
    if (!translation.file_numbers.contains(path)) {
        translation.program.files.push_back({path, read_text_file(path).text});
        translation.file_numbers[path] = static_cast<std::uint32_t>(translation.program.files.size() - 1);
    }
    return translation.file_numbers[path];
}

GuestBuild build_guest(FileKind language, const Sources& sources) {
    GuestBuild build;
    Program& program = build.translation.program;
    try {
        const SourceInput& input = sources.files.front();
        program.files.push_back(
            {input.path, input.text ? *input.text : read_source_file(input.path, sources.encoding).text});
        build.translation.file_numbers[fs::absolute(input.path).lexically_normal()] = 0;
        if (sources.files.size() > 1)
            throw std::runtime_error(tr("Name only {}. It finds the files that it imports by itself.", input.path));
        // The compiler reads a copy, which has the unsaved edits and is in UTF-8.
        const ScratchFolder scratch;
        if (scratch.path().empty())
            throw std::runtime_error(tr("No temporary folder could be made. Set TMPDIR to one that you may write to."));
        const fs::path copy =
            fs::path(scratch.path()) / fs::path(input.path).filename().replace_extension(usual_extension(language));
        if (language == FileKind::Mojo) {
            build_mojo(build, sources, copy);
        } else {
            build_numba(build, copy);
        }
    } catch (const std::runtime_error& error) {
        program.diagnostics.push_back({Severity::Error, {}, error.what()});
    }
    return build;
}

} // namespace gridlens::process
