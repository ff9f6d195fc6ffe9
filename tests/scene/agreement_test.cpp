// A property test: on generated kernels, every count in the headline and every look in the picture agrees with the
// accesses in the stories. The expectations are worked out here, from the events alone.
#include "app/scene/buffer_pane.h"
#include "app/scene/legend.h"
#include "app/scene/stage_words.h"
#include "sim/describe/story.h"
#include "sim/text/words.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

#include <utility>

#include <array>
#include <random>
#include <regex>

using namespace gridlens;
using namespace gridlens::testing;
using view::Look;

namespace {

constexpr int generated_kernels = 16, launches_of_each = 4;

/// Every global read depends on the thread's position, except that of `same`.
std::string generated_kernel(std::mt19937& random, int number) {
    const auto pick = [&](std::initializer_list<std::string_view> choices) {
        return *(choices.begin() + random() % choices.size());
    };
    const std::string_view sits_out = pick({"", "if (t != 1) "});
    const auto statement = [&] {
        const auto guard = pick({"if (i < n)", "if (x < w && y < h)", "if (i < min(n, base + 5))", "if (t < n - base)",
                                 "if (i < n && i % 3 == 0)", "if (t == 0)", "if (i <= n)", "if (i > 2 && i < n)",
                                 "for (int j = i; j < n; j += 200)"});
        const auto body =
            pick({"out[i] = in[i] + v;", "v += in[i / 2];", "extra[i] = v;", "atomicAdd(&extra[i % 4], 1);",
                  "out[y * w + x] = v;", "v += out[i];", "s[t] = v;", "v += *same;", "s[t] = in[i];"});
        return fmt::format("  {}{} {}\n", sits_out, guard, body);
    };
    std::string text = fmt::format(
        "__global__ void k{}(const int* in, int* out, int* extra, const int* same, int n, int w, int h) {{\n"
        "  __shared__ int s[64];\n"
        "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
        "  int t = threadIdx.y * blockDim.x + threadIdx.x, v = 1;\n"
        "  int base = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x * blockDim.y, i = base + t;\n"
        "  s[t] = t;\n",
        number);
    text += statement();
    text += "  __syncthreads();\n";
    text += pick({"", "",
                  "  for (int g = 1; g < blockDim.x; g *= 2) {\n"
                  "    if (t % (2 * g) == 0 && t + g < blockDim.x) s[t] += s[t + g];\n"
                  "    __syncthreads();\n  }\n"});
    text += statement();
    return text + statement() + "}\n";
}

std::string generated_program() {
    std::mt19937 random(13); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
    std::string text, launches;
    for (int kernel = 0; kernel < generated_kernels; ++kernel) {
        text += generated_kernel(random, kernel);
        for (int launch = 0; launch < launches_of_each; ++launch) {
            std::array<std::uint32_t, 6> sizes{3, 2, 8, 3, 14, 5};
            for (std::uint32_t& size : sizes) size = 1 + random() % size;
            launches += fmt::format("  run(k{}, dim3({}, {}), dim3({}, {}), {}, {});\n", kernel, sizes[0], sizes[1],
                                    sizes[2], sizes[3], sizes[4], sizes[5]);
        }
    }
    return text +
           "int* ones(int n) { int* p; cudaMalloc(&p, n * 4); cudaMemset(p, 1, n * 4); return p; }\n"
           "template <class K> void run(K k, dim3 grid, dim3 block, int w, int h) {\n"
           "  k<<<grid, block>>>(ones(w * h), ones(w * h), ones(w * h), ones(1), w * h, w, h);\n}\n"
           "int main() {\n" +
           launches + "  cudaDeviceSynchronize();\n}\n";
}

struct SeenThread {
    bool faulted = false, worked = false, turned_away = false;
    std::optional<std::pair<std::uint16_t, std::int64_t>> first_write, first_read;
};

struct SeenLaunch {
    std::map<ThreadId, SeenThread> threads;
    std::set<std::pair<std::uint16_t, std::int64_t>> read, written;

    SeenLaunch(const Program& program, const Launch& launch) {
        for (const BlockStory& story : launch.stories) {
            for (const Event& event : story.events) add(launch, program.sites[event.site], story.block, event);
        }
    }

    void add(const Launch& launch, const Site& site, std::uint64_t block, const Event& event) {
        SeenThread& thread = threads[{block, event.thread}];
        const auto guard = std::ranges::find(launch.guards, event.site, &Guard::site);
        if (guard != launch.guards.end() && guard->is_guard && !guard->is_first_half)
            thread.turned_away |= event.turned_away != 0;
        if (!is_access(site.kind)) return;
        thread.faulted |= event.faulted != 0;
        if (event.faulted || launch.buffers[event.buffer].space != Space::Global) return;
        const std::pair place(event.buffer, event.first / 4);
        if (site.kind != SiteKind::Write) read.insert(place);
        if (site.kind != SiteKind::Read) written.insert(place);
        if (launch.buffers[event.buffer].name == "same") return;
        thread.worked = true;
        auto& first = site.kind == SiteKind::Read ? thread.first_read : thread.first_write;
        if (!first) first = place;
    }
};

enum class Kind : std::uint8_t { Handled, Helper, Elsewhere, Stopped, Idle, Faulted };

Kind kind_of(const SeenThread& thread, const Launch& launch) {
    if (thread.faulted) return Kind::Faulted;
    if (!thread.worked) return thread.turned_away ? Kind::Stopped : Kind::Idle;
    const auto& first = launch.colour_by_read ? thread.first_read : thread.first_write;
    if (first && first->first == launch.colour_buffer) return Kind::Handled;
    return first || thread.first_write ? Kind::Elsewhere : Kind::Helper;
}

/// 0 where the headline has no such sentence.
std::uint64_t count_before(const std::string& headline, const std::string& pattern) {
    std::smatch match;
    return std::regex_search(headline, match, std::regex(pattern)) ? std::stoull(match[1]) : 0;
}

void check_threads(const view::Scene& scene, const SeenLaunch& seen, std::set<Kind>& met) {
    const view::LaunchView& shown = scene.view();
    const Launch& launch = shown.launch();
    std::map<Kind, std::uint64_t> counts;
    for (const auto& [id, thread] : seen.threads) {
        const Kind kind = kind_of(thread, launch);
        ++counts[kind];
        met.insert(kind);
        const Look working = thread.turned_away ? Look::Guarded : Look::Filled;
        const std::array looks{working, Look::Helper, working, Look::Stopped, Look::Idle, Look::Faulted};
        const view::Cell cell = shown.thread_cell(id, ColourMode::Element);
        REQUIRE(cell.look == looks.at(static_cast<std::size_t>(kind)));
        REQUIRE(view::legend_lists(scene, cell.look));
        REQUIRE((cell.colour == view::neutral_colour) == (kind == Kind::Elsewhere));
        const auto first = (launch.colour_by_read ? thread.first_read : thread.first_write).value_or(std::pair(0, 0));
        REQUIRE(shown.thread_label(id, ColourMode::Element) ==
                (kind == Kind::Handled ? std::to_string(first.second) : ""));
        if (kind == Kind::Handled)
            REQUIRE(cell.colour == view::element_colour(launch.buffers[first.first], first.second));
    }
    const std::string headline = view::headline_of(scene);
    CAPTURE(headline);
    CHECK(seen.threads.size() == launch.grid.count() * launch.block.count());
    CHECK(launch.handled == counts[Kind::Handled]);
    CHECK(count_before(headline, R"(^(?:All )?(\d+) )") == counts[Kind::Handled]);
    CHECK(count_before(headline, R"((\d+) threads?\b)") == seen.threads.size());
    CHECK(count_before(headline, R"((\d+) (?:only helped|worked without))") == counts[Kind::Helper]);
    CHECK(count_before(headline, R"((\d+) began with)") == counts[Kind::Elsewhere]);
    CHECK(count_before(headline, R"(stopped (\d+))") == counts[Kind::Stopped]);
    CHECK(count_before(headline, R"((\d+) (?:was|were) idle)") == counts[Kind::Idle]);
    CHECK(count_before(headline, R"((\d+) made an invalid)") == counts[Kind::Faulted]);
}

/// Without stories the picture may know less, but nothing that it says may be false.
void check_elements(const view::Scene& scene, const SeenLaunch& seen, std::set<Look>& met) {
    const Launch& launch = scene.view().launch();
    for (std::size_t at = 0; at < launch.buffers.size(); ++at) {
        const auto number = static_cast<std::uint16_t>(at);
        const Buffer& buffer = launch.buffers[number];
        for (std::int64_t element = 0; buffer.space == Space::Global && std::cmp_less(element, buffer.length);
             ++element) {
            const bool read = seen.read.contains({number, element}), written = seen.written.contains({number, element});
            const Look look = view::BufferRow(scene, 0, number).cell(element).look;
            INFO(buffer.name, "[", element, "] has look ", static_cast<int>(look));
            met.insert(look);
            REQUIRE(view::legend_lists(scene, look));
            if (look == Look::Filled) REQUIRE((buffer.is_written ? written : read));
            if (look == Look::Contested) REQUIRE(written);
            if (look == Look::Read) REQUIRE((read && !written));
            if (look == Look::Idle) REQUIRE((!read && !written));
            if (look == Look::MaybeRead || look == Look::NeverWritten) REQUIRE(!written);
            if (look == Look::MaybeRead || look == Look::NotRecorded) REQUIRE(!has_all_stories(launch));
        }
    }
}

void check_arrows(const view::Scene& scene, std::size_t& arrows) {
    const Launch& launch = scene.view().launch();
    const std::uint16_t shared = view::buffer_named(launch, "s");
    std::set<std::tuple<SiteKind, std::uint16_t, std::uint64_t, std::uint32_t>> accesses;
    view::for_each_event(scene.trace()->program, launch.stories.at(0),
                         [&](const Event& event, const Site& site, std::uint32_t phase) {
                             if (event.buffer == shared)
                                 accesses.insert({site.kind, event.thread, event.first / 4, phase});
                         });
    const view::BarrierRows& steps = scene.view().elements().barriers(shared, 0);
    for (const view::BarrierRow& row : steps.rows) {
        for (const view::BarrierRow::Arrow& arrow : row.arrows) {
            REQUIRE(accesses.contains({SiteKind::Read, arrow.thread, steps.first + arrow.from, row.phase}));
            REQUIRE(accesses.contains({SiteKind::Write, arrow.thread, steps.first + arrow.to, row.phase}));
            ++arrows;
        }
    }
}

} // namespace

TEST_CASE("every count in the headline and every look in the picture agrees with the recorded accesses") {
    const std::string source = generated_program();
    const SharedTrace told = run_source(source);
    auto bare = std::make_shared<Trace>(*told);
    for (Launch& launch : bare->launches) launch.stories.clear();
    REQUIRE(told->launches.size() == generated_kernels * launches_of_each);

    std::set<Kind> kinds;
    std::set<Look> looks;
    std::size_t arrows = 0;
    for (std::uint32_t number = 0; number < told->launches.size(); ++number) {
        CAPTURE(number);
        REQUIRE(has_all_stories(told->launches[number]));
        const SeenLaunch seen(told->program, told->launches[number]);
        for (const SharedTrace& trace : {told, SharedTrace(bare)}) {
            view::Scene scene;
            scene.show(trace, number);
            check_threads(scene, seen, kinds);
            check_elements(scene, seen, looks);
            if (trace == told) check_arrows(scene, arrows);
        }
    }
    // The generator reaches all that is checked.
    CHECK(kinds.size() == 6);
    CHECK(arrows > 0);
    for (const Look look : {Look::Filled, Look::Read, Look::Idle, Look::MaybeRead, Look::Contested})
        CHECK(looks.contains(look));
}
