// The catalogues that ship.
#include "app/canvas/canvas.h"
#include "sim/os/resources.h"
#include "tests/support/command.h"
#include "tests/translation/po_entries.h"

#include <doctest/doctest.h>

#include <regex>
#include <set>

namespace gridlens::testing {
namespace {

const Words shipped{"es", "fr", "zh_CN"};

std::string catalogue_of(const std::string& language) {
    return GRIDLENS_PO_FOLDER "/" + language + ".po";
}

/// Each as its number and format. A pattern that numbers only some of them is no pattern, and gives "mixed".
std::set<std::string> placeholders_of(const std::string& pattern) {
    static const std::regex field(R"(\{\{|\}\}|\{(\d*)(:[^{}]*)?\}|([{}]))");
    std::set<std::string> found;
    std::size_t counted = 0, numbered = 0;
    for (std::sregex_iterator match(pattern.begin(), pattern.end(), field), end; match != end; ++match) {
        if ((*match)[3].matched) return {"a stray brace"};
        if (!(*match)[1].matched) continue;
        numbered += match->length(1) > 0 ? 1 : 0;
        found.insert((match->length(1) > 0 ? match->str(1) : std::to_string(counted++)) + match->str(2));
    }
    return counted > 0 && numbered > 0 ? std::set<std::string>{"mixed"} : found;
}

TEST_CASE("each catalogue has every message, and no other") {
    for (const std::string& language : shipped) {
        const CommandResult compared = run_program({"msgcmp", catalogue_of(language), GRIDLENS_POT});
        CHECK_MESSAGE(compared.exit_code == 0, compared.err);
        CHECK(compared.err == "");
        const CommandResult checked = run_program({"msgfmt", "--check", "-o", "/dev/null", catalogue_of(language)});
        CHECK_MESSAGE(checked.exit_code == 0, checked.err);
    }
}

TEST_CASE("each translation has the placeholders of its message") {
    REQUIRE(placeholders_of("{} {{ {:.1f}") == placeholders_of("{1:.1f} {0}"));
    REQUIRE(placeholders_of("{} {}") != placeholders_of("{1} {}"));
    for (const std::string& language : shipped) {
        for (PoEntry& entry : entries_of(read_file(catalogue_of(language)))) {
            const std::string one = entry["msgid"], many = entry["msgid_plural"];
            if (one.empty() || entry["msgctxt"] == "lesson") continue;
            for (const auto& form : entry) {
                if (!form.first.starts_with("msgstr")) continue;
                // The first of several forms may leave the count out, where English does.
                const bool is_singular = many.empty() || (form.first == "msgstr[0]" && entry.contains("msgstr[1]"));
                const std::set<std::string> used = placeholders_of(form.second);
                const bool fits =
                    (is_singular && used == placeholders_of(one)) || (!many.empty() && used == placeholders_of(many));
                CHECK_MESSAGE(fits, language, ": ", form.second);
            }
        }
    }
}

TEST_CASE("--language translates findings with no locale, however the language is spelled") {
    const std::string lesson = resource_folder() / "lessons" / "08_missing_guard.cu";
    const CommandOptions bare{
        .environment = {"LC_ALL=C", "LANGUAGE=fr", "LOCPATH=/nonexistent", "GRIDLENS_TRANSLATIONS"}};
    for (const auto& [name, word] :
         {std::pair("es", "elementos"), std::pair("es_MX.UTF-8", "elementos"), std::pair("Français", "éléments"),
          std::pair("ZH", "个元素"), std::pair("zh-cn", "个元素"), std::pair("en", "elements.")}) {
        const CommandResult run = run_gridlens({"run", lesson, "--quiet", "--language", name}, bare);
        CHECK(run.exit_code == 1);
        CHECK_MESSAGE(contains(run.err, word), run.err);
    }
    const CommandResult refused = run_gridlens({"run", lesson, "--language", "zh_TW"}, bare);
    CHECK(refused.exit_code == 2);
    CHECK(contains(refused.err, "'zh_TW' is not one of en (English), es (Español), fr (Français), zh_CN (简体中文)"));
}

TEST_CASE("a line of Chinese ends between characters, and never before a comma or inside a name") {
    view::Fonts fonts;
    const view::Canvas canvas(fonts, view::theme_of(false), {});
    const view::Font font{view::Face::Text, 16};
    using Lines = std::vector<std::string_view>;
    const float three = canvas.width("线程块", font);
    CHECK(canvas.wrap("a 线程块线程", font, three + 1) == Lines{"a 线程", "块线程"});
    CHECK(canvas.wrap("线程块，线", font, three + 1) == Lines{"线程", "块，线"});
    CHECK(canvas.wrap("线程（块）", font, three + 1) == Lines{"线程", "（块）"});
    CHECK(canvas.wrap("线程sum", font, three + 1) == Lines{"线程", "sum"});
}

} // namespace
} // namespace gridlens::testing
