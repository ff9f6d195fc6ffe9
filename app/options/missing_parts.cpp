#include "app/options/missing_parts.h"

#include "sim/text/file_kind.h"
#include "sim/text/strings.h"
#include "sim/text/text_file.h"
#include "sim/text/tokens.h"
#include "sim/text/words.h"

#include <algorithm>
#include <array>
#include <span>

namespace gridlens::command {
namespace {

namespace fs = std::filesystem;

/// Sorted, without hidden ones, and cut short in a folder too large to be a project's.
std::vector<fs::path> entries_of(const fs::path& folder) {
    constexpr std::size_t most_entries = 500;
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder, error);
         !error && at != fs::directory_iterator() && entries.size() < most_entries; at.increment(error)) {
        if (!at->path().filename().string().starts_with('.')) entries.push_back(at->path());
    }
    std::ranges::sort(entries);
    return entries;
}

bool is_named_for_common_code(const fs::path& folder) {
    static constexpr std::array names{"include", "includes", "inc",     "headers", "common", "shared",
                                      "util",    "utils",    "helpers", "lib",     "src"};
    return std::ranges::count(names, lower_case(folder.filename().string())) > 0;
}

/// The nearest first: all that lie in `home`, and around each folder above it those whose names promise common code.
std::vector<fs::path> folders_near(const fs::path& home) {
    constexpr int most_levels = 5;
    std::vector<fs::path> folders;
    std::error_code ignored;
    fs::path level = home;
    for (int climbed = 0; climbed < most_levels && level.has_relative_path(); ++climbed, level = level.parent_path()) {
        folders.push_back(level);
        for (const fs::path& entry : entries_of(level)) {
            if ((climbed > 0 && !is_named_for_common_code(entry)) || !fs::is_directory(entry, ignored)) continue;
            folders.push_back(entry);
            std::ranges::copy_if(entries_of(entry), std::back_inserter(folders), is_named_for_common_code);
        }
        if (fs::exists(level / ".git", ignored)) break;
    }
    return folders;
}

/// What an error on an #include line failed to include; else empty.
std::string header_missed_by(const Diagnostic& diagnostic, const Program& program) {
    if (diagnostic.severity != Severity::Error || diagnostic.where.file >= program.files.size()) return {};
    std::string_view line = program.files[diagnostic.where.file].text;
    for (std::uint32_t number = 1; number < diagnostic.where.line && !line.empty(); ++number)
        line.remove_prefix(std::min(line.find('\n'), line.size() - 1) + 1);
    line = trimmed(line.substr(0, line.find('\n')));
    const std::size_t open = line.find_first_of("<\"");
    if (!line.starts_with('#') || line.find("include") > open || open == std::string_view::npos) return {};
    const std::string header(line.substr(open + 1, line.find_first_of(">\"", open + 1) - open - 1));
    return diagnostic.message.find(header) == std::string::npos ? "" : header;
}

/// "scale", from the message that `ns::scale<int>(int*)` has no definition; else empty.
std::string symbol_missed_by(const Diagnostic& diagnostic) {
    for (const char* pattern : {tr_later("'{}' is declared but never defined"),
                                tr_later("the device function {} is declared but never defined"),
                                tr_later("'{}' is declared extern but never defined, so it starts as zeros")}) {
        const std::string worded = tr(pattern, "\n");
        const std::string before = worded.substr(0, worded.find('\n')), after = worded.substr(worded.find('\n') + 1);
        std::string_view name = diagnostic.message;
        if (!name.starts_with(before) || !name.substr(before.size()).ends_with(after)) continue;
        name = name.substr(before.size(), name.size() - before.size() - after.size());
        name = name.substr(0, name.find_first_of("(<["));
        return std::string(trimmed(name.substr(name.find_last_of(": ") + 1), "'"));
    }
    return {};
}

/// Whether the code gives a function of this name a body, or defines a variable of this name outside any braces.
bool has_definition(std::span<const SourceToken> code, std::string_view name) {
    int braces = 0, brackets = 0;
    bool is_extern = false;
    for (std::size_t at = 0; at + 1 < code.size(); ++at) {
        const std::string_view text = code[at].text, next = code[at + 1].text;
        braces += (text == "{" ? 1 : 0) - (text == "}" ? 1 : 0);
        brackets += (text == "(" ? 1 : 0) - (text == ")" ? 1 : 0);
        is_extern = text == "extern" || (is_extern && text != ";" && text != "}");
        if (text != name || brackets != 0 || at == 0) continue;
        if (next != "(") {
            const bool follows_type = code[at - 1].kind == TokenKind::Name || code[at - 1].text == "*";
            if (braces == 0 && follows_type && !is_extern && (next == ";" || next == "=" || next == "[")) return true;
            continue;
        }
        std::size_t after = at + 2;
        for (int open = 1; open > 0 && after < code.size(); ++after)
            open += (code[after].text == "(" ? 1 : 0) - (code[after].text == ")" ? 1 : 0);
        while (after < code.size() && code[after].kind == TokenKind::Name) ++after; // const, noexcept
        const bool is_constructor = code[at - 1].text == "::" && after < code.size() && code[after].text == ":";
        if (is_constructor || (after < code.size() && code[after].text == "{")) return true;
    }
    return false;
}

void add_part(std::vector<MissingPart>& parts, MissingPart part) {
    if (std::ranges::count(parts, part.supplier, &MissingPart::supplier) == 0) parts.push_back(std::move(part));
}

void find_header(const std::string& header, const std::vector<fs::path>& folders, const Sources& sources,
                 std::vector<MissingPart>& parts) {
    std::error_code ignored;
    const auto found = std::ranges::find_if(
        folders, [&](const fs::path& folder) { return fs::is_regular_file(folder / header, ignored); });
    const auto is_given = [&](const std::string& given) { return fs::equivalent(given, *found, ignored); };
    if (found != folders.end() && std::ranges::none_of(sources.include_folders, is_given))
        add_part(parts, {header, *found, true});
}

void find_definitions(std::vector<std::string> symbols, const std::vector<fs::path>& folders, const Program& program,
                      std::vector<MissingPart>& parts) {
    constexpr std::uintmax_t most_bytes = 8 << 20;
    std::uintmax_t bytes = 0;
    std::error_code ignored;
    for (const fs::path& folder : folders) {
        for (const fs::path& file : entries_of(folder)) {
            if (symbols.empty() || bytes > most_bytes) return;
            const auto is_it = [&](const SourceFile& used) { return fs::equivalent(used.path, file, ignored); };
            if (!is_source(file_kind(file)) || std::ranges::any_of(program.files, is_it)) continue;
            std::string text;
            try {
                text = read_text_file(file).text;
            } catch (const TextError&) {
                continue;
            }
            bytes += text.size();
            const std::vector<SourceToken> code = cpp_code_tokens(text);
            if (program.has_main && has_definition(code, "main")) continue; // It is another program.
            std::erase_if(symbols, [&](const std::string& symbol) {
                const bool is_here = has_definition(code, symbol);
                if (is_here) add_part(parts, {symbol, file});
                return is_here;
            });
        }
    }
}

} // namespace

std::vector<MissingPart> find_missing_parts(const Trace& trace) {
    const Program& program = trace.program;
    std::vector<std::string> headers, symbols;
    for (const Diagnostic& diagnostic : program.diagnostics) {
        if (std::string header = header_missed_by(diagnostic, program); !header.empty())
            headers.push_back(std::move(header));
        if (std::string symbol = symbol_missed_by(diagnostic); !symbol.empty()) symbols.push_back(std::move(symbol));
    }
    if (program.files.empty() || (headers.empty() && symbols.empty())) return {};
    std::error_code ignored;
    const std::vector<fs::path> folders =
        folders_near(fs::absolute(program.files.front().path, ignored).lexically_normal().parent_path());
    std::vector<MissingPart> parts;
    for (const std::string& header : headers) find_header(header, folders, trace.request.sources, parts);
    find_definitions(std::move(symbols), folders, program, parts);
    return parts;
}

} // namespace gridlens::command
