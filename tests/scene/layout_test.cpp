#include "app/scene/grid_painter.h"
#include "tests/scene/runs.h"

#include <doctest/doctest.h>

using namespace gridlens;
using namespace gridlens::testing;

TEST_CASE("every thread of any shape lies in the area, and is picked where it is drawn") {
    const view::Rect area{30, 40, 700, 400};
    const std::vector<std::pair<Dim3, Dim3>> shapes{{{1}, {1}},       {{3}, {8}},           {{7}, {13}},
                                                    {{5}, {100}},     {{2}, {1024}},        {{300}, {1}},
                                                    {{70}, {32}},     {{3, 2}, {8, 8}},     {{5}, {4, 3}},
                                                    {{2, 9}, {16}},   {{2, 2}, {2, 2, 2}},  {{2, 3, 2}, {4, 2, 3}},
                                                    {{1, 1, 5}, {7}}, {{2, 3}, {16, 1, 8}}, {{4, 4, 4}, {4, 4, 4}}};
    for (const auto& [grid, block] : shapes) {
        const view::GridLayout layout = view::lay_out_grid(grid, block, area.w, area.h);
        const view::StageMap map{.grids = {{layout, layout.viewport(area, {})}}};
        std::uint64_t wrong = 0;
        for (std::uint64_t flat = 0; flat < grid.count() * block.count(); ++flat) {
            const ThreadId id{flat / block.count(), static_cast<std::uint32_t>(flat % block.count())};
            const view::Point centre = map.grids[0].thread_box(id).centre();
            if (!area.contains(centre) || map.pick(centre) != view::Selection::of_thread(id)) ++wrong;
        }
        CHECK_MESSAGE(wrong == 0, grid.count() << " blocks of " << block.count());
        CHECK(map.pick({5, 5}).kind == view::Selection::Kind::None);
    }
}

TEST_CASE("a block that spans x and z is drawn as a square, not a line") {
    CHECK(view::lay_out_grid({1}, {32, 1, 32}, 700, 400).fit > 10);
}

TEST_CASE("a 2-D launch keeps its shape") {
    const Dim3 grid{3, 2}, block{8, 8};
    const view::GridLayout layout = view::lay_out_grid(grid, block, 700, 400);
    const view::GridPlace place{layout, layout.viewport({0, 0, 700, 400}, {})};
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
    const view::GridLayout layout = view::lay_out_grid({1'000'000}, {256}, 700, 400);
    view::Viewport viewport = layout.viewport({0, 0, 700, 400}, {});
    const ThreadId id{654'321, 77};
    const view::Point mouse = view::GridPlace{layout, viewport}.thread_box(id).centre();
    const view::Camera target = viewport.zoomed(mouse, 1e9);
    for (int frame = 0; viewport.camera != target; ++frame) {
        REQUIRE(frame < 100);
        viewport.camera = view::approach(viewport.camera, target, 0.2);
    }
    CHECK(viewport.pitch() > 60);
    CHECK(view::StageMap{.grids = {{layout, viewport}}}.pick(mouse) == view::Selection::of_thread(id));
    viewport.camera = viewport.zoomed(mouse, 1e-12);
    CHECK(viewport.camera == view::Camera{});
}

TEST_CASE("one fault among 100 million threads is marked at every zoom, and the list stays small") {
    view::Scene scene;
    scene.show(regular_launch(390'625, 200'001, 390'625), 0);
    const ThreadId faulty{200'001, 7};
    for (view::Camera last{0}; scene.state.camera("") != last;) {
        const Painted painted = paint(scene);
        const view::GridPlace& grid = painted.map.grids.at(0);
        const view::Point at = grid.thread_box(faulty).centre();
        std::vector<view::Shape> crosses = painted.shapes(view::Mark::Cross);
        std::erase_if(crosses,
                      [&](const view::Shape& cross) { return !grid.viewport.area.contains(cross.box.centre()); });
        CAPTURE(grid.viewport.pitch());
        REQUIRE(crosses.size() == 1);
        CHECK(crosses[0].box.grown(24).contains(at));
        if (grid.viewport.pitch() < 8) CHECK(view::fault_near(scene, grid, crosses[0].box.centre()) == faulty);
        CHECK(painted.tiles().size() < 50'000);
        CHECK(painted.shapes(view::Mark::None).size() < 4'000);
        last = grid.viewport.camera;
        scene.state.cameras[""] = grid.viewport.zoomed(at, 2);
    }
}

TEST_CASE("blocks that were not recorded are drawn and named as such") {
    view::Scene scene;
    scene.show(regular_launch(40'000, 40'000, 10'000), 0);
    const Painted painted = paint(scene);
    const std::vector<view::Mosaic::Tile> tiles = painted.tiles();
    const auto dotted = static_cast<double>(std::ranges::count(tiles, view::Mark::Dots, &view::Mosaic::Tile::mark));
    CHECK(dotted / static_cast<double>(tiles.size()) == doctest::Approx(0.75).epsilon(0.02));
    CHECK(painted.says("7,680,000"));
    CHECK(painted.says("not recorded"));
}

TEST_CASE("a launch of 10^17 threads with nothing recorded can be drawn") {
    auto trace = std::make_shared<Trace>(*regular_launch(1, 1, 0));
    trace->launches[0].grid = {2'000'000'000, 65'535, 3};
    view::Scene scene;
    scene.show(trace, 0);
    const std::vector<view::Mosaic::Tile> tiles = paint(scene).tiles();
    CHECK(std::ranges::count(tiles, view::Mark::Dots, &view::Mosaic::Tile::mark) > 0);
    CHECK(std::ranges::all_of(
        tiles, [](const view::Mosaic::Tile& tile) { return tile.mark == view::Mark::Dots || tile.fill.a == 0; }));
}

TEST_CASE("a refused launch is shown in place of the grid") {
    view::Scene scene;
    scene.show(run_discount("--set-block 2000"), 0);
    const Painted painted = paint(scene);
    CHECK(painted.map.grids.empty());
    CHECK(painted.says("refused"));
    CHECK((painted.says("1024") || painted.says("1,024")));
}

TEST_CASE("a thread, an element and a line each select the others") {
    const SharedTrace trace = run_discount();
    view::Scene scene;
    scene.show(trace, 0);
    const Painted painted = paint(scene);
    const view::Selection element = painted.map.pick(painted.map.buffers.at(1).element_box(19).centre());
    CHECK(element == view::Selection::of_element("sale", 19));
    CHECK(view::highlight_of(*trace, 0, element).threads == std::vector<ThreadId>{{2, 3}});
    CHECK(view::highlight_of(*trace, 0, element).has_line(0, 6));

    const view::Highlight of_thread = view::highlight_of(*trace, 0, view::Selection::of_thread({2, 3}));
    REQUIRE(of_thread.elements.size() == 2);
    CHECK((of_thread.elements[0].begin == 19 && of_thread.elements[1].begin == 19));

    const std::size_t entry = view::highlight_of(*trace, 0, view::Selection::of_line({0, 6, 0})).line_entry.value();
    CHECK(view::ran_line(trace->launches[0], {2, 4}, entry) == true);
    CHECK(view::ran_line(trace->launches[0], {2, 5}, entry) == false);
}

TEST_CASE("text has a contrast of 4.5 to 1 in both themes") {
    for (const bool light : {false, true}) {
        const view::Theme& theme = view::theme_of(light);
        for (const view::Colour ink : {theme.text, theme.muted, theme.accent, theme.good, theme.warning, theme.fault,
                                       theme.keyword, theme.built_in, theme.literal, theme.comment}) {
            for (const view::Colour paper : {theme.background, theme.panel, theme.fault_soft})
                CHECK(view::contrast(ink, paper) >= 4.5);
        }
        CHECK(view::contrast(theme.on_accent, theme.accent) >= 4.5);
    }
    for (int step = 0; step <= 100; ++step)
        CHECK(view::contrast(view::ramp(step / 100.0), view::ink_on(view::ramp(step / 100.0))) >= 4.5);
}
