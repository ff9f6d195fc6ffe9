#include "app/render/export.h"
#include "tests/scene/runs.h"
#include "tests/support/command.h"

#include <doctest/doctest.h>
#include <gif_lib.h>
#include <png.h>

using namespace gridlens;
using namespace gridlens::testing;

TEST_CASE("an SVG holds the sentence and the values, and the user's text stays text") {
    const TempFolder folder;
    Trace trace = *run_discount();
    trace.launches[0].buffers[0].name = "<b>&\x01\xff{}%n";
    view::export_picture(trace, {.format = view::PictureFormat::Svg}, folder / "a.svg");
    const std::string svg = read_file(folder / "a.svg");
    CHECK(contains(svg, ">21 of 24 threads handled an element. The guard i &lt; n stopped 3.<"));
    CHECK(contains(svg, ">1800<"));
    CHECK(contains(svg, ">&lt;b&gt;&amp;\ufffd\ufffd{}%n<"));
}

TEST_CASE("a PNG has the size and the theme asked for, and the ramp's colours") {
    const TempFolder folder;
    view::export_picture(*run_discount(), {.light_theme = true, .width = 900}, folder / "a.png");
    png_image image{.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_file(&image, (folder / "a.png").c_str()) != 0);
    CHECK(image.width == 900);
    image.format = PNG_FORMAT_RGBA;
    std::vector<view::Colour> pixels(std::size_t{image.width} * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
    CHECK(pixels.front() == view::theme_of(true).background);
    CHECK(std::ranges::count(pixels, view::ramp(0)) > 1000);
    CHECK(std::ranges::count(pixels, view::ramp(1)) > 1000);
}

TEST_CASE("a GIF has a frame for the start and one for each block") {
    const TempFolder folder;
    view::export_picture(*run_discount(), {.format = view::PictureFormat::Gif, .width = 500}, folder / "a.gif");
    GifFileType* gif = DGifOpenFileName((folder / "a.gif").c_str(), nullptr);
    REQUIRE(gif != nullptr);
    CHECK(DGifSlurp(gif) == GIF_OK);
    CHECK(gif->SWidth == 500);
    CHECK(gif->ImageCount == 4);
    for (int frame = 0; frame < gif->ImageCount; ++frame) CHECK(gif->SavedImages[frame].ImageDesc.Height > 50);
    DGifCloseFile(gif, nullptr);
}

TEST_CASE("an export that cannot be made says why, and leaves the old file") {
    const TempFolder folder;
    const std::string file = folder.write("a.svg", "old");
    const view::PictureOptions svg{.format = view::PictureFormat::Svg};
    CHECK_THROWS_WITH(view::export_picture({}, svg, file), doctest::Contains("no kernel was launched"));
    CHECK_THROWS_WITH(view::export_picture(*regular_launch(1, 1, 1), svg, folder / "none/a.svg"),
                      doctest::Contains("Cannot write"));
    CHECK(read_file(file) == "old");
}
