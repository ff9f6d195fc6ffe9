#include "tests/translation/pseudo_language.h"

#include "tests/translation/po_entries.h"

#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>

namespace gridlens::testing {
namespace {

constexpr const char* po_header = R"(msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=3; plural=n == 1 ? 0 : n >= 2 && n <= 4 ? 1 : 2;\n"
)";

std::string disguised(std::string text, std::string_view form = "") {
    bool in_placeholder = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        char& letter = text[at];
        if (letter == '\\') ++at;
        if (letter == '{' || letter == '}') in_placeholder = letter == '{';
        if (!in_placeholder && letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
    // msgfmt wants a line end at either end to stay there.
    const std::size_t start = text.starts_with("\\n") ? 2 : 0, end = text.size() - (text.ends_with("\\n") ? 2 : 0);
    return text.insert(end, "»").insert(start, fmt::format("«{}", form));
}

std::string translate_pot(const std::string& pot, const std::map<std::string, std::string>& exceptions) {
    std::string po = po_header;
    for (PoEntry& entry : entries_of(pot)) {
        const std::string &one = entry["msgid"], &many = entry["msgid_plural"];
        if (one.empty()) continue;
        if (entry.contains("msgctxt")) po += fmt::format("msgctxt \"{}\"\n", entry["msgctxt"]);
        po += fmt::format("msgid \"{}\"\n", one);
        if (many.empty()) {
            po += fmt::format("msgstr \"{}\"\n", exceptions.contains(one) ? exceptions.at(one) : disguised(one));
        } else {
            po += fmt::format("msgid_plural \"{}\"\nmsgstr[0] \"{}\"\nmsgstr[1] \"{}\"\nmsgstr[2] \"{}\"\n", many,
                              disguised(one, "¹"), disguised(many, "²"), disguised(many, "³"));
        }
    }
    return po;
}

} // namespace

PseudoLanguage::PseudoLanguage(const std::map<std::string, std::string>& exceptions) {
    const std::string catalogue = folder_.write("catalogues/xx/LC_MESSAGES/gridlens.mo", "");
    const CommandResult compiled =
        run_program({"msgfmt", "--output-file", catalogue,
                     folder_.write("xx.po", translate_pot(read_file(GRIDLENS_POT), exceptions))});
    if (compiled.exit_code != 0) throw std::runtime_error("msgfmt failed: " + compiled.err);
    setenv("LC_ALL", "xx_XX.utf8", 1);
    unsetenv("LANGUAGE");
    setenv("GRIDLENS_TRANSLATIONS", (folder_ / "catalogues").c_str(), 1);
}

} // namespace gridlens::testing
