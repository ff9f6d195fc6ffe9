#include "app/scene/place_names.h"
#include "sim/trace/buffer_shape.h"

#include <doctest/doctest.h>

#include <array>

using namespace gridlens;

TEST_CASE("elements, threads and blocks are found by their names, and a wrong name picks nothing") {
    using view::Selection;
    Launch launch{.grid = {3, 2}, .block = {16, 8}, .colour_buffer = 0};
    launch.buffers = {{.name = "out", .length = 400}, {.name = "block", .length = 9}};
    set_shape(launch.buffers[0], std::array<std::uint64_t, 1>{40});
    const auto named = [&](const char* text) { return view::place_named(launch, text); };
    for (const char* text : {"out[7][13]", " 7, 13", "[7][13]", "out[7,13]", "out[293]", "293"})
        CHECK_MESSAGE(named(text) == Selection::of_element("out", 293), text);
    CHECK(named("block[8]") == Selection::of_element("block", 8));
    CHECK(named("thread 300") == Selection::of_thread({2, 44}));
    CHECK(named("thread 17,9") == Selection::of_thread({4, 17}));
    CHECK(named("block 2,1") == Selection::of_thread({5, 0}));
    CHECK(named("Block (2, 1), thread (3, 2)") == Selection::of_thread({5, 35}));
    CHECK(named("400") == Selection::of_thread({3, 16}));

    CHECK_THROWS_WITH(named("out[7][40]"), "There is no such element. The buffer is out[10][40].");
    CHECK_THROWS_WITH(named("in[0]"), "There is no buffer in. There are: out, block.");
    CHECK_THROWS_WITH(named("block 3,0"), "There is no such block. The last is (2, 1).");
    CHECK_THROWS_WITH(named("thread 768"), "There is no such thread. The last is thread 767.");
    for (const char* text : {"", "out[]", "out[-1]", "block[1][2]", "1,2,3", "7.5", "thread", "thread 48,0",
                             "thread 0,0,0,0", "99999999999999999999999"})
        CHECK_THROWS_AS_MESSAGE(named(text), std::runtime_error, text);
}
