#include "app/scene/grid_painter.h"
#include "app/scene/timeline.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

TEST_CASE("every thread of any shape lies in the area, and is picked where it is drawn") {
    const Rect area{30, 40, 700, 400};
    const std::vector<std::pair<Dim3, Dim3>> shapes{{{1}, {1}},          {{3}, {8}},
                                                    {{7}, {13}},         {{5}, {100}},
                                                    {{2}, {1024}},       {{300}, {1}},
                                                    {{70}, {32}},        {{3, 2}, {8, 8}},
                                                    {{5}, {4, 3}},       {{2, 9}, {16}},
                                                    {{2, 2}, {2, 2, 2}}, {{2, 3, 2}, {4, 2, 3}},
                                                    {{1, 1, 5}, {7}},    {{4, 4, 4}, {4, 4, 4}}};
    for (const auto& [grid, block] : shapes) {
        const GridLayout layout = lay_out_grid(grid, block, area.w, area.h);
        const StageMap map{.grids = {{layout, layout.viewport(area, {})}}};
        std::uint64_t wrong = 0;
        for (std::uint64_t flat = 0; flat < grid.count() * block.count(); ++flat) {
            const ThreadId id{flat / block.count(), static_cast<std::uint32_t>(flat % block.count())};
            const Point centre = map.grids[0].thread_box(id).centre();
            if (!area.contains(centre) || map.pick(centre) != Selection::of_thread(id)) ++wrong;
        }
        CHECK_MESSAGE(wrong == 0, grid.count() << " blocks of " << block.count());
        CHECK(map.pick({5, 5}).kind == Selection::Kind::None);
    }
}

TEST_CASE("a 2-D launch keeps its shape") {
    const Dim3 grid{3, 2}, block{8, 8};
    const GridLayout layout = lay_out_grid(grid, block, 700, 400);
    const GridPlace place{layout, layout.viewport({0, 0, 700, 400}, {})};
    const auto box_of = [&](std::uint32_t x, std::uint32_t y) {
        return place.thread_box(
            {grid.flatten({x / 8, y / 8, 0}), static_cast<std::uint32_t>(block.flatten({x % 8, y % 8, 0}))});
    };
    for (std::uint32_t x = 1; x < 24; ++x)
        CHECK((box_of(x, 11).y == box_of(0, 11).y && box_of(x, 11).x > box_of(x - 1, 11).x));
    for (std::uint32_t y = 1; y < 16; ++y)
        CHECK((box_of(20, y).x == box_of(20, 0).x && box_of(20, y).y > box_of(20, y - 1).y));
}

TEST_CASE("a zoom keeps the thread under the mouse, from a million blocks down to one thread") {
    const GridLayout layout = lay_out_grid({1'000'000}, {256}, 700, 400);
    Viewport viewport = layout.viewport({0, 0, 700, 400}, {});
    const ThreadId id{654'321, 77};
    const Point mouse = GridPlace{layout, viewport}.thread_box(id).centre();
    const Camera target = viewport.zoomed(mouse, 1e9);
    for (int frame = 0; viewport.camera != target; ++frame) {
        REQUIRE(frame < 100);
        viewport.camera = approach(viewport.camera, target, 0.2);
    }
    CHECK(viewport.pitch() > 60);
    CHECK(StageMap{.grids = {{layout, viewport}}}.pick(mouse) == Selection::of_thread(id));
    viewport.camera = viewport.zoomed(mouse, 1e-12);
    CHECK(viewport.camera == Camera{});
}

TEST_CASE("one fault among 100 million threads is marked at every zoom, and the list stays small") {
    Scene scene;
    scene.show(regular_launch(390'625, 200'001, 390'625), 0);
    const ThreadId faulty{200'001, 7};
    for (Camera last{0}; scene.state.camera("") != last;) {
        const Painted painted = paint(scene);
        const GridPlace& grid = painted.map.grids.at(0);
        const Point at = grid.thread_box(faulty).centre();
        std::vector<Shape> crosses = painted.shapes(Mark::Cross);
        std::erase_if(crosses, [&](const Shape& cross) { return !grid.viewport.area.contains(cross.box.centre()); });
        CAPTURE(grid.viewport.pitch());
        REQUIRE(crosses.size() == 1);
        CHECK(crosses[0].box.grown(24).contains(at));
        if (grid.viewport.pitch() < 8) CHECK(fault_near(scene, grid, crosses[0].box.centre()) == faulty);
        CHECK(painted.tiles().size() < 50'000);
        CHECK(painted.shapes(Mark::None).size() < 4'000);
        last = grid.viewport.camera;
        scene.state.cameras[""] = grid.viewport.zoomed(at, 2);
    }
}

TEST_CASE("blocks that were not recorded are drawn and named as such") {
    Scene scene;
    scene.show(regular_launch(40'000, 40'000, 10'000), 0);
    const Painted painted = paint(scene);
    const std::vector<Mosaic::Tile> tiles = painted.tiles();
    const auto dotted = static_cast<double>(std::ranges::count(tiles, Mark::Dots, &Mosaic::Tile::mark));
    CHECK(dotted / static_cast<double>(tiles.size()) == doctest::Approx(0.75).epsilon(0.02));
    CHECK(painted.says("7,680,000"));
    CHECK(painted.says("not recorded"));
}

TEST_CASE("a launch of 10^17 threads with nothing recorded can be drawn") {
    auto trace = std::make_shared<Trace>(*regular_launch(1, 1, 0));
    trace->launches[0].grid = {2'000'000'000, 65'535, 3};
    Scene scene;
    scene.show(trace, 0);
    const std::vector<Mosaic::Tile> tiles = paint(scene).tiles();
    CHECK(std::ranges::count(tiles, Mark::Dots, &Mosaic::Tile::mark) > 0);
    CHECK(std::ranges::all_of(tiles,
                              [](const Mosaic::Tile& tile) { return tile.mark == Mark::Dots || tile.fill.a == 0; }));
}

TEST_CASE("a refused launch is shown in place of the grid") {
    Scene scene;
    scene.show(run_discount("--set-block 2000"), 0);
    const Painted painted = paint(scene);
    CHECK(painted.map.grids.empty());
    CHECK(painted.says("refused"));
    CHECK((painted.says("1024") || painted.says("1,024")));
}

TEST_CASE("a thread, an element and a line each select the others") {
    const SharedTrace trace = run_discount();
    Scene scene;
    scene.show(trace, 0);
    const Painted painted = paint(scene);
    const Selection element = painted.map.pick(painted.map.buffers.at(1).element_box(19).centre());
    CHECK(element == Selection::of_element("sale", 19));
    CHECK(highlight_of(*trace, 0, element).threads == std::vector<ThreadId>{{2, 3}});
    CHECK(highlight_of(*trace, 0, element).has_line(0, 6));

    const Highlight of_thread = highlight_of(*trace, 0, Selection::of_thread({2, 3}));
    REQUIRE(of_thread.elements.size() == 2);
    CHECK((of_thread.elements[0].begin == 19 && of_thread.elements[1].begin == 19));

    const std::size_t entry = highlight_of(*trace, 0, Selection::of_line({0, 6, 0})).line_entry.value();
    CHECK(ran_line(trace->launches[0], {2, 4}, entry) == true);
    CHECK(ran_line(trace->launches[0], {2, 5}, entry) == false);
}

TEST_CASE("text has a contrast of 4.5 to 1 in both themes") {
    for (const bool light : {false, true}) {
        const Theme& theme = theme_of(light);
        for (const Colour ink : {theme.text, theme.muted, theme.accent, theme.good, theme.warning, theme.fault,
                                 theme.keyword, theme.built_in, theme.literal, theme.comment}) {
            for (const Colour paper : {theme.background, theme.panel, theme.fault_soft})
                CHECK(contrast(ink, paper) >= 4.5);
        }
        CHECK(contrast(theme.on_accent, theme.accent) >= 4.5);
    }
    for (int step = 0; step <= 100; ++step) CHECK(contrast(ramp(step / 100.0), ink_on(ramp(step / 100.0))) >= 4.5);
}

TEST_CASE("the timeline shows a launch returning before its kernel has run, and when its text appears") {
    const SharedTrace trace =
        run_source("#include <stdio.h>\n__global__ void hi() { printf(\"device\\n\"); }\n"
                   "int main() { hi<<<1, 1>>>(); printf(\"host\\n\"); cudaDeviceSynchronize(); }\n");
    Fonts fonts;
    const Timeline timeline = lay_out_timeline(Canvas(fonts, theme_of(false), {}), *trace);
    const auto span_of = [&](TimelineBar::Kind kind) {
        const auto bar = std::ranges::find(timeline.bars, kind, &TimelineBar::kind);
        REQUIRE(bar != timeline.bars.end());
        return bar->span;
    };
    using enum TimelineBar::Kind;
    CHECK(span_of(Launch).to <= span_of(Kernel).from);
    CHECK(span_of(Call).to < span_of(Kernel).to);
    CHECK(span_of(Wait).to >= span_of(Kernel).to);
    CHECK(span_of(Print).from >= span_of(Kernel).to);
}
