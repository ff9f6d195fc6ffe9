#include "sim/text/text_file.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>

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
        {"UTF-16LE", "每个线程处理一个元素"},
        {"UTF-16BE", "tamaño"},
        {"GB18030", "每个线程处理一个元素，越界的线程直接返回"},
        {"GB18030", "求和"},
        {"GB18030", "GPU上的kernel函数"},
        {"BIG5", "每個執行緒處理一個元素，超出範圍的執行緒直接返回"},
        {"CP932", "各スレッドがひとつの要素を処理します"},
        {"WINDOWS-1251", "каждый поток обрабатывает один элемент массива"},
        {"WINDOWS-1252", "¿Cuántos hilos? Tamaño del bloque"},
        {"WINDOWS-1252", "chaque élément est créé à la volée, l’œuvre"},
        {"WINDOWS-1252", "Größe"},
        {"WINDOWS-1252", "função"},
    };
    for (const auto& sample : samples) {
        for (const LineEnd line_end : {LineEnd::Lf, LineEnd::CrLf, LineEnd::Cr}) {
            const std::string text = "#include <stdio.h>\n// "s + sample.second + "\nint main() { puts(\"\\n\"); }\n";
            const TextForm form{sample.first, false, line_end};
            const DecodedText decoded = decode_text(encode_text(text, form));
            INFO(std::string(sample.first), " was read as ", decoded.form.encoding);
            CHECK(decoded.text == text);
            CHECK(decoded.form == form);
        }
    }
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

TEST_CASE("one damaged character does not garble the rest of a UTF-8 file") {
    CHECK(decode_text("// 每个线程处理一个元素\n// caf\xE9\n").text == "// 每个线程处理一个元素\n// caf\uFFFD\n");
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

} // namespace gridlens::testing
