#include "app/editor/source_layout.h"
#include "app/editor/text_search.h"
#include "app/session/document.h"
#include "app/session/user_state.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

namespace {

/// A folder that also holds the drafts.
struct Desk : TempFolder {
    Desk() { setenv("XDG_STATE_HOME", path().c_str(), 1); }
};

void type_at_end(view::Document& document, const std::string& text) {
    document.edit.move_to(document.edit.text().size());
    document.edit.insert(text);
    document.take_change();
}

} // namespace

TEST_CASE("editing moves by whole characters, keeps indents, and undoes a word at a time") {
    view::TextEdit edit("  a中");
    edit.move_to(100);
    edit.erase(false, false);
    CHECK(edit.text() == "  a");
    edit.break_line();
    for (const char* letter : {"x", "y", "z"}) edit.insert(letter);
    CHECK(edit.text() == "  a\n  xyz");
    edit.undo();
    CHECK(edit.text() == "  a\n  ");
    edit.redo();
    edit.select_word();
    CHECK(edit.selected() == "xyz");
    for (int count = 0; count < 10; ++count) edit.undo();
    CHECK(edit.text() == "  a中");
}

TEST_CASE("a word and what follows it are undone together, typed or erased") {
    view::TextEdit edit;
    for (const char letter : std::string("int sum = 0;")) edit.type({&letter, 1});
    for (int count = 0; count < 8; ++count) edit.erase(false, false);
    for (const char* expected : {"int sum = ", "int sum = 0;", "int sum = ", "int ", ""}) {
        edit.undo();
        CHECK(edit.text() == expected);
    }
}

TEST_CASE("indents follow the braces, in the text's own unit, and selected lines move together") {
    for (const std::string level : {"\t", "    "}) {
        const auto spelt = [&](const std::string& text) {
            std::string result;
            for (const char letter : text) result += letter == '>' ? level : std::string(1, letter);
            return result;
        };
        view::TextEdit edit(spelt("f() {\n>if (a) {"));
        edit.move_to(100);
        edit.break_line();
        edit.type("b");
        edit.break_line();
        edit.type("}");
        CHECK(edit.text() == spelt("f() {\n>if (a) {\n>>b\n>}"));
        edit.select(edit.text().find("if"), edit.text().rfind('\n') + 1);
        edit.indent();
        CHECK(edit.text() == spelt("f() {\n>>if (a) {\n>>>b\n>}"));
        CHECK(edit.selected() == spelt("if (a) {\n>>>b\n"));
        edit.undo();
        edit.unindent();
        CHECK(edit.text() == spelt("f() {\nif (a) {\n>b\n>}"));
    }
}

TEST_CASE("a search ignores case until it has a capital") {
    CHECK(view::find_matches("aAa N n", "aa") == std::vector<std::size_t>{0});
    CHECK(view::find_matches("aAa N n", "n") == std::vector<std::size_t>{4, 6});
    CHECK(view::find_matches("aAa N n", "N") == std::vector<std::size_t>{4});
    CHECK(view::find_matches("aAa", "").empty());
}

TEST_CASE("a program's setup is kept beside the state files of the first release, which stay as they are") {
    const Desk desk;
    const std::string file = desk.write("a.cu", "int a;\n"), recent = desk.write("gridlens/recent", file + "\n");
    desk.write("gridlens/drafts/af63a24c860189fe", "a draft of the file named /\n");
    const view::ProgramSetup setup{{"", "two\nlines", "a \"b\" \\"}, {"/b.cu"}, {"/my folder"}, {"N=1"}};
    view::write_setup(file, setup);
    CHECK(view::read_setup(file) == setup);
    CHECK(view::read_setup("/b.cu") == view::ProgramSetup{});
    CHECK(view::recent_files() == std::vector<std::filesystem::path>{file});
    CHECK(read_file(recent) == file + "\n");
    CHECK(view::read_draft("/") == "a draft of the file named /\n");
}

TEST_CASE("wrapped source loses nothing, maps positions both ways, and puts errors under their lines") {
    view::Fonts fonts;
    const view::Canvas canvas(fonts, view::theme_of(false), {});
    const std::string line = "\tint a_very_long_name_that_fits_no_row = other + 12; // añadir 向量";
    const view::SourceLayout layout(canvas, line + "\nx\n", 150, {{.where = {0, 2, 1}, .message = "bad"}});
    std::string whole;
    for (const view::SourceRow& row : layout.rows()) {
        if (row.line == 1) whole += layout.text().substr(row.begin, row.end - row.begin);
    }
    CHECK(whole == line);
    CHECK(layout.row_of_line(2) > 3);
    CHECK(layout.rows().at(layout.row_of_line(2) + 1).message == "bad");
    for (std::size_t at = 0; at < layout.text().size(); view::next_character(layout.text(), at)) {
        const view::SourceRow& row = layout.rows()[layout.row_of_position(at)];
        CHECK(layout.position_at(canvas, row, layout.x_of(canvas, row, at)) == at);
    }
}

TEST_CASE("syntax colours follow comments and strings") {
    const std::string source = R"(if "/*\"" /* if */ threadIdx 1.5f /*)";
    const std::vector<view::Token> tokens = view::classify(source);
    REQUIRE(tokens.size() == source.size());
    CHECK(tokens[0] == view::Token::Keyword);
    CHECK(tokens[source.find("/*")] == view::Token::Literal);
    CHECK(tokens[source.rfind("if")] == view::Token::Comment);
    CHECK(tokens[source.find("thread")] == view::Token::BuiltIn);
    CHECK(tokens[source.find("5f")] == view::Token::Literal);
}

TEST_CASE("saving keeps the encoding, the line ends, the permissions and a link") {
    namespace fs = std::filesystem;
    const Desk desk;
    const std::string original = "// a\xf1"
                                 "adir los n\xfameros\r\nint a;\r\n",
                      file = desk.write("a.cu", original);
    fs::permissions(file, fs::perms::owner_all);
    fs::create_symlink(file, desk / "link.cu");
    view::Document document(desk / "link.cu");
    type_at_end(document, "// é\n");
    document.save_as(document.path());
    CHECK(read_file(file) == original + "// \xe9\r\n");
    CHECK(fs::status(file).permissions() == fs::perms::owner_all);
    CHECK(fs::is_symlink(desk / "link.cu"));

    type_at_end(document, "// 中\n");
    CHECK_THROWS_AS(document.save_as(document.path()), TextError);
    CHECK(read_file(file) == original + "// \xe9\r\n");
    CHECK(document.is_edited());
}

TEST_CASE("choosing another encoding keeps the edits, and saving never drops bytes") {
    const Desk desk;
    const std::string original = "// \xD1\xF3\xEC\xEC\xE0\n", file = desk.write("a.cu", original);
    view::Document document(file, view::EncodingName{"UTF-8"});
    type_at_end(document, "// да\n");
    CHECK_THROWS_WITH(document.save_as(file), doctest::Contains("would be lost"));
    CHECK(read_file(file) == original);

    document.read_as("WINDOWS-1251");
    CHECK(document.edit.text() == "// Сумма\n// да\n");
    document.save_as(file);
    CHECK(read_file(file) == original + "// \xE4\xE0\n");
    CHECK(document.overrides_file());

    document.convert_to_utf8();
    CHECK(document.is_edited());
    document.save_as(file);
    CHECK(read_file(file) == "// Сумма\n// да\n");
    CHECK(!document.has_choice_of_encoding());
}

TEST_CASE("unsaved edits outlive the program, until they are saved") {
    const Desk desk;
    const std::string file = desk.write("a.cu", "int a;\n");
    view::Document crashed(file);
    type_at_end(crashed, "int b;\n");
    view::Document reopened(file);
    CHECK(reopened.is_restored());
    CHECK(reopened.edit.text() == "int a;\nint b;\n");
    reopened.save_as(file);
    desk.write("a.cu", "int c;\n");
    CHECK(view::Document(file).edit.text() == "int c;\n");
}

TEST_CASE("a change on disk replaces the text, unless there are edits, which then cannot overwrite it unasked") {
    const Desk desk;
    const std::string file = desk.write("a.cu", "1\n");
    view::Document document(file);
    desk.write("a.cu", "22\n");
    CHECK(document.check_disk());
    CHECK(document.edit.text() == "22\n");

    type_at_end(document, "mine\n");
    desk.write("a.cu", "theirs\n");
    CHECK_THROWS_WITH(document.save_as(file), doctest::Contains("another program has changed the file"));
    CHECK(read_file(file) == "theirs\n");
    document.discard_edits();
    CHECK(document.edit.text() == "theirs\n");
    document.edit.undo();
    document.save_as(file);
    CHECK(read_file(file) == "22\nmine\n");
}
