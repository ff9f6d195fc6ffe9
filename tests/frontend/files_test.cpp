// Files as they are really saved and arranged, and what the front end reports of their text.
#include "sim/text/text_file.h"
#include "tests/frontend/compile.h"

#include <algorithm>

namespace gridlens::testing {
namespace {

const Site* find_site(const Trace& trace, SiteKind kind, const std::string& text) {
    const auto& sites = trace.program.sites;
    const auto found = std::find_if(sites.begin(), sites.end(),
                                    [&](const Site& site) { return site.kind == kind && site.text == text; });
    return found == sites.end() ? nullptr : &*found;
}

} // namespace

TEST_CASE("a file from Visual Studio, and its header, run in any encoding") {
    const std::string header = "#pragma once\n// 每个线程打印一行\n#define GREETING \"你好\"\n";
    const std::string source = "#include \"cuda_runtime.h\"\n#include \"device_launch_parameters.h\"\n"
                               "#include \"..\\公共 文件\\greeting.h\"\n#include \"../公共 文件/greeting.h\"\n"
                               "__global__ void k() { printf(\"%s %d\\n\", GREETING, threadIdx.x); }\n"
                               "void main() { k << <1, 4 >> 1 >> > (); cudaDeviceSynchronize(); }\n";
    for (const TextForm& form : {TextForm{"GB18030", false, LineEnd::CrLf}, TextForm{"UTF-16LE", true, LineEnd::CrLf},
                                 TextForm{"UTF-8", true, LineEnd::Cr}}) {
        const TempFolder folder;
        folder.write("公共 文件/greeting.h", encode_text(header, form));
        const auto trace = run_sources(
            {.files = {{folder.write("my work/kernel.cu", encode_text(source, form))}}, .encoding = "GB18030"});
        check_prints(*trace, "你好 0\n你好 1\n");
        REQUIRE(trace->program.files.size() == 2);
        CHECK(trace->program.files[0].text == source);
        CHECK(trace->program.files[1].text == header);
        CHECK(trace->program.diagnostics.empty());
    }
}

TEST_CASE("a note names the encoding that was assumed, and points at the first letter in doubt") {
    const TempFolder folder;
    const std::string source = "#include <stdio.h>\nint main() { puts(\"каждый поток обрабатывает один элемент\"); }\n";
    const auto trace = run_sources({.files = {{folder.write("a.cu", encode_text(source, {"WINDOWS-1251"}))}}});
    check_prints(*trace, "каждый поток обрабатывает один элемент\n");
    REQUIRE(trace->program.diagnostics.size() == 1);
    const Diagnostic& note = trace->program.diagnostics[0];
    CHECK(note.severity == Severity::Note);
    CHECK(note.message == "This file is not UTF-8, and is assumed to be WINDOWS-1251.");
    CHECK(note.where == Location{0, 2, 20});
}

TEST_CASE("non-breaking spaces from a web page count as spaces, and columns still fit the text") {
    const std::string line = "\u00A0\u00A0if\u00A0(printf(\"a\u00A0b\\n\"), i\u00A0<\u00A0n)\u200B a[i] = 1;";
    const auto trace = run_text("#include\u00A0<stdio.h>\n__global__ void k(int* a, int n) { int i = threadIdx.x;\n" +
                                line + "\n}\nint main() { k<<<1, 1>>>(0, 0); cudaDeviceSynchronize(); }");
    check_prints(*trace, "a b\n");
    const Site* guard = find_site(*trace, SiteKind::Compare, "i < n");
    REQUIRE(guard != nullptr);
    CHECK(guard->where == Location{0, 3, static_cast<std::uint32_t>(line.find("i\u00A0<") + 1)});
}

TEST_CASE("repairs leave strings, comments and operators alone") {
    check_prints(*run_text("template <class T> struct A {};\ntemplate <class T> int operator<<(A<T>, int);\n"
                           "template <> int operator<< <int>(A<int>, int) { return 1'000; } // “quoted”\n"
                           "#if 0\n“never compiled”\n#endif\n"
                           "int main() { printf(R\"(<< <\")\" \"\u00A0%d\\n\", A<int>() << 0); }"),
                 "<< <\"\u00A01000\n");
}

TEST_CASE("several files link, each keeping its own static names") {
    const TempFolder folder;
    folder.write("inc/shared.h", "extern __device__ int total;\n__device__ int twice(int);\nvoid other();\n"
                                 "extern \"C\" int from_c(void);\nint from_cpp();\n");
    const std::string statics = "#include <shared.h>\nstatic __device__ int own;\n"
                                "static __global__ void k() { total += twice(own) + OFFSET; }\n"
                                "static void go(int n) { cudaMemcpyToSymbol(own, &n, 4); k<<<1, 1>>>(); }\n";
    const auto trace = run_sources(
        {.files =
             {{folder.write("a.cu", "#define OFFSET 0\n" + statics +
                                        "int main() { go(START); other(); int n; cudaMemcpyFromSymbol(&n, total, 4);\n"
                                        "printf(\"%d %d %d\\n\", n, from_c(), from_cpp()); }")},
              {folder.write("b.cu", "#define OFFSET 100\n" + statics +
                                        "__device__ int total;\n__device__ int twice(int n) { return 2 * n; }\n"
                                        "void other() { go(10); }")},
              {folder.write("c.c", "int from_c(void) { int class = sizeof 'a'; return class; }")},
              {folder.write("d.cpp", "#include <cuda_runtime.h>\n#include <vector>\n"
                                     "int from_cpp() { return std::vector<int>(3).size() + cudaGetLastError(); }")},
              {folder / "inc/shared.h"}},
         .include_folders = {folder / "inc"},
         .defines = {"START=1"}});
    check_prints(*trace, "122 4 3\n");
}

TEST_CASE("two programs named together are told apart from one program") {
    const auto trace = run_sources({.files = {{"a.cu", "int main() {}"}, {"b.cu", "\nint main() {}"}}});
    check_says(*trace, Severity::Error, 2, "Run them one at a time");
}

TEST_CASE("an included file that is not text is named at its include") {
    const TempFolder folder;
    folder.write("data.h", std::string("\1\2\0\0\0\0\3", 7));
    const auto trace = run_sources({.files = {{folder.write("a.cu", "\n#include \"data.h\"\n")}}});
    check_says(*trace, Severity::Error, 2, "data.h cannot be read: it is not a text file");
}

TEST_CASE("a macro's what-if value changes the run, and neither the text nor its lines") {
    const std::string text = "#define N (1 + \\\n 2) // threads\n#define N2(x) x\n"
                             "int main() { printf(\"%d %d\\n\", N2(N), __LINE__); }\n";
    const auto plain = run_text(text);
    check_prints(*plain, "3 4\n");
    REQUIRE(plain->program.macros.size() == 1);
    CHECK(plain->program.macros[0].value == "(1 + 2)");
    CHECK(plain->program.macros[0].where == Location{0, 1, 9});

    const auto changed = run_sources({.files = {{"a.cu", text}}, .macro_changes = {{"N", "64"}}});
    check_prints(*changed, "64 4\n");
    CHECK(changed->program.files[0].text == text);
}

TEST_CASE("comparisons are quoted from templates, lambdas and macros") {
    const auto trace =
        run_text("#define EACH(i, n) for (int i = threadIdx.x; i < n; i += 32)\n#define LIMIT 3\n"
                 "template <class F> __global__ void k(int* a, int n, F f) {\n"
                 "  int me = threadIdx.x; if (me /* mine */ <=\n LIMIT) a[me] = 0;\n"
                 "  EACH(j, n) f(a, j, n); }\n"
                 "int main() { int* a; cudaMalloc(&a, 16);\n"
                 "  k<<<1, 4>>>(a, 4, [] __device__(int* p, int at, int end) { if (end > at) p[at] = 1; }); }");
    check_prints(*trace, "");
    CHECK(find_site(*trace, SiteKind::Compare, "me <= LIMIT") != nullptr);
    CHECK(find_site(*trace, SiteKind::Compare, "j < n") != nullptr);
    CHECK(find_site(*trace, SiteKind::Compare, "end > at") != nullptr);
    CHECK(find_site(*trace, SiteKind::Assign, "threadIdx.x") != nullptr);
}

} // namespace gridlens::testing
