"""Tests the pages that $GRIDLENS writes. With no browser it skips, unless GRIDLENS_REQUIRE_BROWSER is set."""

import html
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import IO, ClassVar

if importlib.util.find_spec("selenium") is None or shutil.which("chromedriver") is None:
    print("SKIPPED: the page's tests need chromium, chromium-driver and python3-selenium.")
    sys.exit(1 if os.environ.get("GRIDLENS_REQUIRE_BROWSER") else 77)

from page_browser import Browser
from selenium.webdriver.common.keys import Keys

LESSONS = Path(__file__).resolve().parents[2] / "lessons"
LARGEST_PAGE = 1_000_000
QUEUE = """#include <stdio.h>
#include <stdlib.h>
__global__ void move_up(int* queue) {
  queue[blockIdx.x] = queue[blockIdx.x + 1];
}
int main() {
  int* queue;
  cudaMallocManaged(&queue, 4 * sizeof(int));
  int first = 1;
  BEFORE;
  for (int i = 0; i < 4; i++) queue[i] = first + i;
  move_up<<<3, 1>>>(queue);
  cudaDeviceSynchronize();
  printf("front %d\\n", queue[0]);
  AFTER;
}
"""


def lesson(name: str) -> str:
    return str(next(LESSONS.glob(f"*_{name}.cu")))


class PageTest(unittest.TestCase):
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.driver.quit)

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.page = self.folder / "page.html"

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors(), [])

    def write(self, *arguments: str, stdin: int | IO[bytes] = subprocess.DEVNULL) -> subprocess.CompletedProcess[str]:
        command = [os.environ["GRIDLENS"], "run", "--html", self.page.name, *arguments]
        no_display = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        return subprocess.run(
            command, cwd=self.folder, env=no_display, stdin=stdin, capture_output=True, errors="replace", check=False
        )

    def show(self, *arguments: str, width: int = 1400, stdin: int | IO[bytes] = subprocess.DEVNULL) -> Browser:
        run = self.write(*arguments, stdin=stdin)
        self.assertTrue(self.page.exists(), run.stderr)
        self.assertLessEqual(self.page.stat().st_size, LARGEST_PAGE)
        self.browser.open(self.page, width)
        return self.browser

    def source(self, text: str, name: str = "own.cu") -> str:
        (self.folder / name).write_text(text)
        return name

    def queue(self, before: str = "", after: str = "") -> str:
        return self.source(QUEUE.replace("BEFORE", before).replace("AFTER", after))

    def comparison(self) -> str:
        self.browser.click("Compare")
        return self.browser.text("#heading")

    def test_a_lesson_tells_its_story(self) -> None:
        run = self.write(lesson("order_matters"))
        self.assertEqual((run.returncode, run.stdout.split()), (1, ["20", "30", "40", "50", "60"]))
        page = self.browser
        page.open(self.page)
        for words in ("When order matters", "Each block copies the next place", "Then choose Reverse."):
            self.assertIn(words, page.text("#lesson"))
        self.assertIn("The result depends on block order.", page.text("#heading"))
        self.assertIn("queue[i] = queue[i + 1];", page.text(".line.at-fault"))

        page.click_target("t0:2")
        self.assertIn("writes queue[2] = 40", page.text("#told"))
        self.assertIn("queue[i] = queue[i + 1];", page.text(".line.marked"))
        page.click("Reverse")
        self.assertIn("writes queue[2] = 60", page.text("#told"))
        self.assertEqual(page.text(".printed").split(), ["60"] * 5)
        self.assertIn("4 of 6 elements differ", self.comparison())
        self.assertIn("≠ 3", page.labels())

        page.click("Forward")
        page.click_target("e0:0:0:1")
        self.assertIn("It is touched 2 times.", page.text("#told"))
        page.click("Block 0, thread 0, line 16")
        self.assertIn("reads  queue[1] = 20", page.text("#told"))
        page.find(".finding").click()
        self.assertIn("Blocks run in any order", page.text("#told"))

    def test_playback_colours_the_blocks_in_turn(self) -> None:
        page = self.show(lesson("order_matters"))
        first, second = page.colour_at("t0:0"), page.colour_at("t0:1")
        self.assertEqual(first, [0x41, 0x44, 0x87, 255])
        page.click("Step")
        self.assertEqual(page.text("#progress"), "1 of 6 blocks")
        self.assertEqual(page.colour_at("t0:0"), first)
        self.assertNotEqual(page.colour_at("t0:1"), second)
        page.find("#scrub").send_keys(Keys.END, Keys.LEFT)
        page.click("Play")
        page.wait_for("progress.textContent === '6 of 6 blocks' && play.textContent === 'Play'")
        self.assertEqual(page.colour_at("t0:1"), second)

    def test_the_keyboard_is_enough(self) -> None:
        page = self.show(lesson("image"))

        def tab_to(test: str) -> None:
            for _ in range(30):
                page.press(Keys.TAB)
                if page.value(f"document.activeElement.{test}"):
                    return
            self.fail(f"Tab never reaches {test}")

        tab_to("id === 'picture'")
        page.press(Keys.RIGHT, Keys.RIGHT, Keys.DOWN)
        self.assertIn("Block (0, 0), thread (1, 1)", page.text("#told"))
        page.press(Keys.ESCAPE)
        self.assertIn("Look closer", page.text("#told"))
        tab_to("id === 'listing'")
        page.press(Keys.LEFT)
        self.assertIn("60 of 96 threads ran it.", page.text("#told"))
        tab_to("textContent === 'Compare'")
        page.press(Keys.ENTER)
        self.assertEqual(page.value("document.activeElement.ariaPressed"), "true")
        page.press("m")
        self.assertIn("The whole launch", page.text("#told"))

    def test_every_view_fits_a_phone(self) -> None:
        page = self.show(lesson("reduction"), width=360)
        for view in range(page.value("gridlens.launch.views.length")):
            page.value("gridlens.showView(gridlens.launch.views[arguments[0]])", view)
            self.assertLessEqual(page.value("document.documentElement.scrollWidth"), 360)
            self.assertGreaterEqual(page.value("gridlens.scale"), 0.9)
        page.click("Forward")
        page.click_target("t0:9")
        self.assertIn("Block 1, thread 1", page.text("#told"))
        self.assertLess(page.value("details.getBoundingClientRect().top"), page.value("innerHeight") - 200)
        self.assertTrue(any("shared in block 1" in label for label in page.labels()))

    def test_the_theme_follows_the_reader_or_the_option(self) -> None:
        page = self.show(lesson("discount"))
        background = "getComputedStyle(document.body).backgroundColor"
        self.assertEqual(page.value(background), "rgb(255, 255, 255)")
        light = page.colour_at("t0:5")
        page.find("#theme").click()
        self.assertEqual(page.value(background), "rgb(20, 23, 28)")
        self.assertNotEqual(page.colour_at("t0:5"), light)
        page.open(self.page, scheme="dark")
        self.assertEqual(page.value(background), "rgb(20, 23, 28)")
        self.show(lesson("discount"), "--theme", "dark", "--language", "zh_CN")
        self.assertEqual(
            (page.value(background), page.value("document.documentElement.lang")), ("rgb(20, 23, 28)", "zh-CN")
        )

    def test_costs_by_line(self) -> None:
        text = """__global__ void gather(const int* in, int* out) {
          int value = in[threadIdx.x * 8];
          out[threadIdx.x] = value;
        }"""
        page = self.show(self.source(text), "--grid=1", "--block=32", "--arg=in=iota:256", "--cost")
        self.assertIn("32 sectors", page.labels()[0])
        page.click_target("l0:3")
        self.assertIn("4 sectors", page.labels()[0])
        self.assertIn("out[threadIdx.x]", page.text(".line.marked"))
        page.click("Occupancy")
        self.assertIn("Warp slots", page.labels())

    def test_a_large_launch_says_what_is_left_out(self) -> None:
        text = """__global__ void fill(int* out, int n) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n) out[i] = i;
        }"""
        page = self.show(self.source(text), "--arg=n=1000000", "--block=256")
        self.assertRegex(page.text("#notes"), r"tells of [\d,]+ of the 1,000,192 threads")
        self.assertRegex(page.text("#notes"), r"has \d+ of the 3,907 steps")
        page.click_target(f"t0:{2000 * 256}")
        self.assertIn("left out", page.text("#told"))
        page.click("Block 0, thread 0")
        page.click_target("t0:37")
        self.assertIn("writes out[37] = 37", page.text("#told"))

    def test_many_launches_and_much_text_are_cut(self) -> None:
        noise = "".join(f"// {os.urandom(100).hex()}\n" for _ in range(8000))
        after = "for (int i = 0; i < 30; i++) move_up<<<1, 1>>>(queue);"
        after += 'for (int i = 0; i < 1e5; i++) printf("%d", rand())'
        page = self.show(self.source(noise + QUEUE.replace("BEFORE", "").replace("AFTER", after)))
        self.assertIn("holds 12 of the 31 launches", page.text("#notes"))
        self.assertIn("bytes of output are left out", page.text(".printed"))
        self.assertIn("lines are left out", page.text("#listing"))
        self.assertIn("queue[blockIdx.x + 1]", page.text(".line.at-fault"))
        page.press("]")
        self.assertIn("move_up<<<1, 1>>>", page.text("#heading"))

    def test_the_users_text_stays_text(self) -> None:
        markup = "</script><img src=x onerror=document.title=1><!-- '&amp; {data}"
        name = os.fsdecode(b"<script>\"'&\xff{title}.cu")
        text = f"""#include <stdio.h>
        __global__ void say(int* out) {{
          printf("{markup}\\xff\\x1b\\n");
          out[1] = 1; // {markup}
        }}"""
        page = self.show(self.source(text, name), "--grid=1", "--block=1", "--arg=out=zeros:1")
        self.assertEqual(page.value("document.title"), "<script>\"'&\ufffd{title}.cu · gridlens")
        self.assertIn(markup + "\ufffd\ufffd", page.text(".printed"))
        self.assertIn(markup, page.text(".line.at-fault"))
        page.click_target("t0:0")
        self.assertIn(markup, page.text("#told"))
        self.assertEqual(page.value("[document.images.length, document.scripts.length]"), [0, 2])

        page.value("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
        self.assertIsNone(page.value("window.ran"))
        self.assertIn("Content Security Policy", " ".join(page.errors()))

    def test_it_works_in_a_notebooks_frame(self) -> None:
        self.write(lesson("discount"))
        notebook = self.folder / "notebook.html"
        notebook.write_text(
            "<meta charset=utf-8><script>onmessage = event => cell.height = event.data.gridlensHeight</script>"
            f'<iframe id=cell sandbox=allow-scripts width=900 srcdoc="{html.escape(self.page.read_text())}"></iframe>'
        )
        page = self.browser
        page.load(notebook)
        page.wait_for("cell.height > 400")
        page.driver.switch_to.frame(0)
        self.addCleanup(page.driver.switch_to.default_content)
        page.wait_for("window.gridlens && document.documentElement.scrollHeight <= innerHeight")
        page.find("#next").click()
        self.assertIn("reads  price[0] = 1200", page.text("#told"))

    def test_input_from_a_file_reaches_both_runs(self) -> None:
        (self.folder / "input").write_text("7 100")
        with (self.folder / "input").open("rb", buffering=0) as stdin:
            stdin.seek(2)
            page = self.show(self.queue('scanf("%d", &first)'), stdin=stdin)
        self.assertIn("2 of 4 elements differ", self.comparison())
        self.assertRegex(page.text("#outputs"), r"(?s)front 101.*front 103")

    def test_input_from_a_pipe_is_not_made_up(self) -> None:
        for before, words in (('scanf("%d", &first)', "which a pipe or a terminal gives only once"), ("", "2 of 4")):
            reader, writer = os.pipe()
            os.write(writer, b"100")
            os.close(writer)
            self.show(self.queue(before), stdin=reader)
            os.close(reader)
            self.assertIn(words, self.comparison())

    def test_the_second_run_reads_files_and_changes_none(self) -> None:
        (self.folder / "in.txt").write_text("100")
        before = 'fscanf(fopen("in.txt", "r"), "%d", &first)'
        page = self.show(self.queue(before, 'fprintf(fopen("out.txt", "a"), "%d", queue[0])'))
        self.assertEqual((self.folder / "out.txt").read_text(), "101")
        page.click("Reverse")
        self.assertIn("front 103", page.text(".printed"))
        self.show(self.queue(before.replace("in.txt", str(self.folder / "in.txt"))))
        self.assertIn("outside its folder", self.comparison())

    def test_other_data_is_not_blamed_on_the_order(self) -> None:
        self.show(self.queue('fread(&first, 3, 1, fopen("/dev/urandom", "r"))'))
        self.assertIn("began with other values", self.comparison())
        self.show(self.queue())
        self.assertNotIn("began with other values", self.comparison())

    def test_a_mark_against_a_reference_is_shown(self) -> None:
        self.source(QUEUE.replace("BEFORE", "").replace("AFTER", "").replace("queue[blockIdx.x + 1]", "7"), "good.cu")
        page = self.show(self.queue(), "--against", "good.cu")
        self.assertIn("Not solved yet", page.text("#lesson"))
        self.assertIn("reference", page.text("#findings"))
        page.click("Reverse")
        self.assertIn("not compared with the reference", page.text("#findings"))

    def test_a_long_strip_can_be_moved_along(self) -> None:
        page = self.show(lesson("reduction"), width=360)
        self.assertNotIn("21", page.labels())
        page.click_target("e0:0:0:20")
        self.assertIn("in[20] = 21", page.text("#told"))
        self.assertIn("21", page.labels())

    def test_a_saved_trace_has_one_run(self) -> None:
        self.write(lesson("order_matters"), "--save", "run.gltrace")
        self.page.unlink()
        page = self.show("run.gltrace")
        page.click_target("t0:5")
        self.assertIn("5 < 5, stopped", page.text("#told"))
        self.assertIn("saved trace, which holds one run", self.comparison())

    def test_a_compile_error_is_shown_and_replaces_no_good_page(self) -> None:
        for mistake in ("first_mistake", "second_mistake"):
            page = self.show(self.queue(mistake))
            self.assertIn(mistake, page.text("#findings"))
            self.assertIn(mistake, page.text(".line.at-fault"))
        self.write(self.queue())
        good = self.page.read_bytes()
        run = self.write(self.queue("mistake"))
        self.assertEqual((run.returncode, self.page.read_bytes()), (2, good))
        self.assertIn("page.html is left as it was", run.stderr)

    def test_a_refused_launch_and_none(self) -> None:
        page = self.show(self.source("__global__ void k() {}\nint main() { k<<<2, 2000>>>(); }"))
        self.assertTrue(any("The limit" in label for label in page.labels()))
        self.show(self.source("int main() {}"))
        self.assertIn("no kernel was launched", page.text("#heading"))


if __name__ == "__main__":
    unittest.main()
