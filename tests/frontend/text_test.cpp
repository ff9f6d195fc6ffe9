#include "sim/describe/call_text.h"
#include "sim/os/replace_file.h"
#include "sim/text/encoding.h"
#include "sim/text/file_kind.h"
#include "sim/text/text_file.h"
#include "sim/text/tokens.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

#include <system_error>

namespace gridlens::testing {
namespace {

using namespace std::string_literals;

std::string refusal_of(const std::string& path) {
    try {
        read_source_file(path);
    } catch (const TextError& error) {
        return error.what();
    }
    return "accepted";
}

} // namespace

TEST_CASE("each saved form is recognised, and written back byte for byte") {
    const std::pair<const char*, const char*> samples[] = {
        {"UTF-8", "每个线程处理一个元素, tamaño"},
        {"GB18030", "每个线程处理一个元素，越界的线程直接返回"},
        {"BIG5", "每個執行緒處理一個元素，超出範圍的執行緒直接返回"},
        {"CP932", "各スレッドがひとつの要素を処理します"},
        {"WINDOWS-1251", "каждый поток обрабатывает один элемент массива"},
        {"WINDOWS-1252", "¿Cuántos hilos? Tamaño del bloque"},
        {"WINDOWS-1252", "chaque élément est créé à la volée, l’œuvre"},
        {"WINDOWS-1252", "Größe"},
        {"CP949", "각 스레드가 하나의 원소를 처리합니다"},
        {"WINDOWS-1250", "każdy wątek przetwarza jeden element, później zwalniamy pamięć"},
        {"WINDOWS-1254", "her iş parçacığı bir öğeyi işler"},
    };
    for (const auto& sample : samples) {
        for (const LineEnd line_end : {LineEnd::Lf, LineEnd::CrLf, LineEnd::Cr}) {
            const std::string text = "#include <stdio.h>\n// "s + sample.second + "\nint main() { puts(\"\\n\"); }\n";
            const TextForm form{sample.first, false, line_end};
            const DecodedText decoded = decode_text(encode_text(text, form));
            INFO(std::string(sample.first), " was read as ", decoded.form.encoding);
            CHECK(decoded.text == text);
            CHECK(decoded.is_assumed == (form.encoding != "UTF-8"));
            CHECK(encode_text(decoded.text, decoded.form) == encode_text(text, form));
        }
    }
}

TEST_CASE("a named encoding is used for what is neither UTF-8 nor marked") {
    for (const auto& [typed, word] : {std::pair{"cp1251", "Сумма"},
                                      {"gbk", "求和"},
                                      {"Shift-JIS", "合計 \\n"},
                                      {"latin 1", "função"},
                                      {"utf-16be", "sum"},
                                      {"Windows 1255", "סכום"}}) {
        const std::string name = encoding_named(typed).value(), text = "// "s + word;
        const DecodedText decoded = decode_text(encode_text(text, {name}), name);
        CHECK(decoded.text == text);
        CHECK(!decoded.is_assumed);
        CHECK(decode_text(text, name).text == text);
        CHECK(decode_text(encode_text(text, {"UTF-16LE", true}), name).text == text);
    }
    for (const CommonEncoding& encoding : common_encodings()) CHECK(convert_from_utf8("a\\", encoding.name) == "a\\");
    for (const char* typed : {"", "klingon", "ASCII//IGNORE"}) CHECK(!encoding_named(typed));
}

TEST_CASE("byte order marks are dropped and remembered") {
    for (const std::string& bytes : {"\xEF\xBB\xBFx\r\n"s, "\xFF\xFEx\0\r\0\n\0"s, "\xFE\xFF\0x\0\r\0\n"s}) {
        const DecodedText decoded = decode_text(bytes);
        CHECK(decoded.text == "x\n");
        CHECK(encode_text(decoded.text, decoded.form) == bytes);
    }
}

TEST_CASE("Latin-1's non-breaking spaces are not taken for Chinese") {
    CHECK(decode_text("{\n\xA0\xA0\xA0\xA0return;\n}").text == "{\n\u00A0\u00A0\u00A0\u00A0return;\n}");
}

TEST_CASE("bytes that are not valid are marked, and do not garble the rest") {
    for (const DecodedText& decoded :
         {decode_text("// 元\n// caf\xE9\n", "UTF-8"), decode_text("\xEF\xBB\xBF// 元\n// caf\xE9\n"),
          decode_text("// \xD4\xAA\n// caf\xE9\n", "GB18030")}) {
        CHECK(decoded.text == "// 元\n// caf\uFFFD\n");
        CHECK(!decoded.is_whole);
    }
}

TEST_CASE("text that the file's encoding cannot hold is refused, not damaged") {
    CHECK_THROWS_WITH_AS(encode_text("// 和", {"WINDOWS-1252"}), doctest::Contains("Save it as UTF-8"), TextError);
}

TEST_CASE("what is not a source file is refused with its cause") {
    const TempFolder folder;
    CHECK(contains(refusal_of(folder / "gone.cu"), "gone.cu does not exist"));
    CHECK(contains(refusal_of(folder.path()), "is a folder"));
    CHECK(contains(refusal_of(folder.write("blank.cu", " \r\n")), "blank.cu is empty"));
    CHECK(contains(refusal_of(folder.write("a.out", "\177ELF\2\1\1\0\0\0\0\0"s)), "not a text file"));
    std::filesystem::resize_file(folder.write("huge.cu", ""), largest_source_bytes + 1);
    CHECK(contains(refusal_of(folder / "huge.cu"), "too large"));
}

TEST_CASE("C++ is split as a compiler splits it") {
    const auto spelled = [](std::string_view text) {
        std::string tokens;
        for (const SourceToken& token : cpp_code_tokens(text)) tokens.append(token.text).append("|");
        return tokens;
    };
    CHECK(spelled("k<<<1'000,n>>1>>>(p->x,1e-3f,.5)") == "k|<<<|1'000|,|n|>>|1|>>>|(|p|->|x|,|1e-3f|,|.5|)|");
    CHECK(spelled("a // b \\\n c\nd /* e */ /*/ f") == "a|d|");
    CHECK(spelled(R"--('"' "a\"//" u8R"x()")x" FOR"(" it's)--") == R"--('"'|"a\"//"|u8R"x()")x"|FOR|"("|it|'|s|)--");
    CHECK(spelled("größe\u00A0和\xFF=1") == "größe|和|=|1|");
}

TEST_CASE("a call's arguments are read past comments and literals") {
    const Program program{.files = {{"a.cu", "CHECK(copy(to, /* a; b, c) */ at(\",;)\"), // from\n n));"}}};
    const CallText call = CallText::of_call(program, {0, 1, 1}, "copy");
    CHECK(Words{call.argument(0), call.argument(1), call.argument(2)} == Words{"to", "at(\",;)\")", "n"});
}

TEST_CASE("a file's kind follows its extension, in any case") {
    CHECK(file_kind("a.b/RUN.GLTRACE") == FileKind::Trace);
    CHECK(file_kind("a.c") == FileKind::C);
    CHECK(file_kind("a.C") == FileKind::Cpp);
    CHECK(file_kind("a.cu/notes") == FileKind::Other);
    CHECK(usual_extension(FileKind::Cpp) == ".cpp");
}

TEST_CASE("a replaced file keeps its permissions and links, and no draft is left") {
    namespace fs = std::filesystem;
    const TempFolder folder;
    const std::string file = folder.write("a", "old");
    constexpr fs::perms mode = fs::perms::owner_all | fs::perms::group_write;
    fs::permissions(file, mode);
    fs::create_symlink(file, folder / "link");
    replace_file(folder / "link", "new");
    CHECK(read_file(file) == "new");
    CHECK(fs::status(file).permissions() == mode);
    CHECK_THROWS_AS(replace_file(folder / "missing/a", "new"), std::system_error);
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);
}

} // namespace gridlens::testing
