// What the window would show under a translation, from real runs through the runner and the worker.
#include "app/lessons/lessons.h"
#include "app/runner/limits.h"
#include "sim/describe/summary.h"
#include "sim/os/resources.h"
#include "sim/text/text_file.h"
#include "sim/text/words.h"
#include "sim/trace/format/trace_file.h"
#include "tests/runner/rig.h"
#include "tests/translation/pseudo_language.h"

#include <algorithm>

namespace gridlens::testing {
namespace {

/// Translates for the rest of the process.
void speak_pseudo_language() {
    static const PseudoLanguage language(
        {{"{}, but {} has {}.", "«{2} IN {1}, YET {0}.»"},
         {"The guard {} lets one index too many through: the last element is {}. Use {} there.", "«{0} {1} {2} {3}»"},
         {"Guards stopped {}.", "«UNCLOSED {»"},
         {"{},{}", "{}.{}"}});
    choose_language(system_language());
}

/// Names and code stay in small letters, but two such words in a row are English.
void check_translated(std::string text) {
    constexpr std::string_view cuda_string = "(invalid argument)";
    if (const std::size_t at = text.find(cuda_string); at != std::string::npos) text.erase(at, cuda_string.size());
    INFO(text);
    CHECK(text.starts_with("«"));
    CHECK(text.ends_with("»"));
    const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    bool has_english = false;
    for (std::size_t at = 1; at + 1 < text.size(); ++at) {
        has_english |= text[at] == ' ' && is_small(text[at - 1]) && is_small(text[at + 1]);
    }
    CHECK_FALSE(has_english);
}

/// `kernel` is the body of `k(int* a, int n)`. In `host`, `a` has 8 zeros on the device and `h` 8 on the host.
std::string program_with(const std::string& kernel, const std::string& host) {
    return "#include <assert.h>\n__global__ void k(int* a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
           kernel + "\n}\nint main() { int h[8] = {}, *a; cudaMalloc(&a, sizeof h); cudaMemset(a, 0, sizeof h);\n" +
           host + "\n}\n";
}

std::string message_of(const Trace& trace, FindingKind kind) {
    const auto found = std::ranges::find(trace.findings, kind, &Finding::kind);
    REQUIRE_MESSAGE(found != trace.findings.end(), trace.ending.message);
    return found->message;
}

template <class Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "no error";
}

TEST_CASE("findings are translated, with their launches' summaries and verdicts") {
    speak_pseudo_language();
    struct Mistake {
        FindingKind kind;
        const char *kernel, *host;
    };
    constexpr Mistake mistakes[] = {
        {FindingKind::OutOfBounds, "a[i] = 1;", "k<<<3, 4>>>(a, 8);"},
        {FindingKind::InvalidPointer, "a[i] = 1;", "k<<<1, 8>>>(h, 8);"},
        {FindingKind::LaunchRefused, "a[i] = 1;", "k<<<1, 2000>>>(a, 8);"},
        {FindingKind::GridTooSmall, "if (i < n) a[i] = 1;", "k<<<2, 3>>>(a, 8);"},
        {FindingKind::Race, "a[0] = i;", "k<<<2, 1>>>(a, 8);"},
        {FindingKind::Assert, "assert(i < 3);", "k<<<1, 8>>>(a, 8);"},
        {FindingKind::BarrierDivergence, "if (i < 3) __syncthreads();", "k<<<1, 8>>>(a, 8);"},
        {FindingKind::UninitializedRead, "a[i] += 1;", "cudaMalloc(&a, 32); k<<<1, 8>>>(a, 8);"},
        {FindingKind::PartialCopy, "a[i] = 1;", "k<<<1, 8>>>(a, 8); cudaMemcpy(h, a, 8, cudaMemcpyDeviceToHost);"},
        {FindingKind::ApiError, "", "cudaMemcpy(a, h, 64, cudaMemcpyHostToDevice);"},
        {FindingKind::OutputLost, "printf(\"%d\\n\", i);", "k<<<1, 8>>>(a, 8);"}};
    Rig rig;
    for (const Mistake& mistake : mistakes) {
        INFO(name_of(mistake.kind));
        const auto trace = rig.run(program_with(mistake.kernel, mistake.host));
        check_translated(message_of(*trace, mistake.kind));
        for (const Launch& launch : trace->launches) {
            check_translated(summary_sentence(trace->program, launch));
            check_translated(launch.refusal.empty() ? verdict_line(launch) : launch.refusal);
        }
    }
}

TEST_CASE("endings are translated, whether the program's process, the worker or the runner words them") {
    speak_pseudo_language();
    Rig rig;
    const auto check = [&](const std::string& kernel, const std::string& host, EndKind kind, const char* words) {
        const auto trace = rig.run(program_with(kernel, host));
        check_ending(*trace, kind, words);
        check_translated(trace->ending.message);
    };
    check("free(a);", "k<<<1, 1>>>(a, 8);", EndKind::Crashed, "«IN k, «BLOCK 0, THREAD 0» FREES A POINTER");
    check("", "*(volatile int*)0 = 1;", EndKind::Crashed, "«HOST CODE USED A NULL POINTER");
    check("", "mistake", EndKind::CouldNotStart, "«NOTHING WAS RUN");
    rig.request.limits.output_bytes = 1000;
    check("", "for (;;) puts(\"1\");", EndKind::HitLimit, "THE OUTPUT LIMIT OF «³1000 BYTES»");
}

TEST_CASE("a translation chooses its plural forms, its order and its digit groups, and a broken one gives English") {
    speak_pseudo_language();
    Rig rig;
    const auto overrun = [&](const std::string& kernel, const std::string& host) {
        return message_of(*rig.run(program_with(kernel, host)), FindingKind::OutOfBounds);
    };
    const std::string few = overrun("a[i] = 1;", "k<<<1, 11>>>(a, 8);");
    INFO(few);
    CHECK(few.starts_with("««³8 ELEMENTS» IN a, YET ««BLOCK 0, THREAD 8» WRITES a[8]».» «²3 THREADS GO OUTSIDE a"));
    const std::string many = overrun("a[i] = 1;", "cudaMalloc(&a, 4); k<<<2, 1024>>>(a, 1);");
    INFO(many);
    CHECK(many.starts_with("««¹1 ELEMENT» IN a"));
    CHECK(contains(many, "«³2.047 THREADS GO OUTSIDE a"));

    CHECK(overrun("if (i <= n) a[i] = 1;", "k<<<1, 9>>>(a, 8);")
              .ends_with("» The guard i <= n lets one index too many through: the last element is 7. Use < there."));
    CHECK(tr("Guards stopped {}.", 3) == "Guards stopped 3.");
}

TEST_CASE("the program keeps the C locale and its errno, while the notes about it are translated") {
    speak_pseudo_language();
    Rig rig;
    const auto trace = rig.run(R"(#include <errno.h>
#include <locale.h>
int main() {
    int child = fork();
    if (child == 0) _exit(0);
    printf("%s %d %d", setlocale(LC_ALL, NULL), uselocale(NULL) == LC_GLOBAL_LOCALE, child > 0 || errno == EPERM);
})");
    CHECK(trace->output == "C 1 1");
    if (!process::sandbox_status().filters_calls) return;
    REQUIRE(trace->notes.size() == 1);
    check_translated(trace->notes.front());
}

TEST_CASE("errors about files are translated") {
    speak_pseudo_language();
    const TempFolder folder;
    check_translated(error_of([&] { read_source_file(folder / "missing.cu"); }));
    check_translated(error_of([&] { read_source_file(folder.write("paper.cu", "%PDF")); }));
    Bytes damaged = pack_trace({}, "run.gltrace");
    damaged.back() ^= 1;
    check_translated(error_of([&] { unpack_trace(damaged, "run.gltrace"); }));
}

TEST_CASE("the lessons are translated, and a teacher's own stays as written") {
    speak_pseudo_language();
    const std::vector<command::Lesson> lessons = command::lessons_in(resource_folder() / "lessons");
    REQUIRE(lessons.size() >= 15);
    CHECK(lessons.front().title == "«THE SHOP'S DISCOUNT»");
    for (const command::Lesson& lesson : lessons) {
        for (const std::string& text : {lesson.title, lesson.look, lesson.try_this}) check_translated(text);
    }
    REQUIRE(tr("Lessons") == "«LESSONS»");
    const command::Lesson own =
        command::parse_lesson("// Lesson: Lessons\n// Look: At {} and {{ in if (a) {.\n").value_or(command::Lesson{});
    CHECK(own.title == "Lessons");
    CHECK(own.look == "At {} and {{ in if (a) {.");
    CHECK(own.try_this == "");
}

TEST_CASE("the command line stays English") {
    speak_pseudo_language();
    const TempFolder folder;
    const CommandResult run = run_gridlens(
        {"run",
         folder.write("a.cu",
                      program_with("a[i] = 1;", "k<<<1, 2000>>>(a, 8); k<<<1, 9>>>(a, 8);\n*(volatile int*)0 = 1;"))});
    INFO(run.err);
    CHECK(contains(run.err, "Block 0, thread 8 writes a[8], but a has 8 elements."));
    CHECK(contains(run.err, "Host code used a null pointer"));
    CHECK_FALSE(contains(run.out + run.err, "«"));
    CHECK(run_gridlens({"lessons"}).out.starts_with(" 1. The shop's discount\n"));
}

} // namespace
} // namespace gridlens::testing
