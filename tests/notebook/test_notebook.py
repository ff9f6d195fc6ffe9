"""The installed wheel, in a real kernel. `.ci/run notebook` makes the environment that these need."""

# mypy: allow-untyped-decorators

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import psutil
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

EXAMPLE = Path(__file__).parents[2] / "docs" / "example.ipynb"
ENDLESS_CUDA = """%%cuda
#include <stdio.h>
__global__ void spin(volatile int* flag) { while (*flag == 0) {} }
int main() {
  int* flag;
  cudaMalloc(&flag, 4);
  cudaMemset(flag, 0, 4);
  printf("started\\n");
  spin<<<1, 1>>>(flag);
  cudaDeviceSynchronize();
}"""
ENDLESS_NUMBA = "%%numba\nprint('started')\nwhile True: pass"


class Frames(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.found: list[dict[str, str | None]] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "iframe":
            self.found.append(dict(attrs))


class Shown(NamedTuple):
    text: str
    pages: list[str]
    failed: bool


def shown(outputs: list[dict[str, Any]], failed: bool = False) -> Shown:
    frames = Frames("".join(output.get("data", {}).get("text/html", "") for output in outputs)).found
    assert all(frame["sandbox"] == "allow-scripts" for frame in frames)
    text = "".join(output.get("text", "") + "\n".join(output.get("traceback", [])) for output in outputs)
    return Shown(text, [frame["srcdoc"] or "" for frame in frames], failed)


class Kernel:
    def __init__(self, folder: Path) -> None:
        self.folder, self.temporary = folder / "notebook", folder / "temporary"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.manager, self.client = start_new_kernel(
            cwd=self.folder, env={**os.environ, "TMPDIR": str(self.temporary)}
        )
        self.run("%load_ext gridlens")

    def run(self, cell: str, when_started: Callable[[], None] = lambda: None) -> Shown:
        outputs = []

        def receive(message: dict[str, Any]) -> None:
            outputs.append(message["content"])
            if message["content"].get("text", "").startswith("started"):
                when_started()

        reply = self.client.execute_interactive(cell, output_hook=receive, stop_on_error=False, timeout=300)
        return shown(outputs, reply["content"]["status"] != "ok")

    def descendants(self) -> list[psutil.Process]:
        return list(psutil.Process(self.manager.provisioner.pid).children(recursive=True))


def is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def survivors(processes: list[psutil.Process]) -> list[psutil.Process]:
    """One that has been killed takes a moment to give its memory back."""
    assert len(processes) >= 3  # The command, the worker and the program.
    for _ in range(300):
        if not any(map(is_alive, processes)):
            break
        time.sleep(0.1)
    return list(filter(is_alive, processes))


@pytest.fixture(autouse=True, scope="module")
def own_home(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_CACHE_HOME", "IPYTHONDIR", "JUPYTER_DATA_DIR"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("home")))
        for variable in ("GRIDLENS_PYTHON", "DISPLAY", "WAYLAND_DISPLAY"):
            patch.delenv(variable, raising=False)
        yield


@pytest.fixture
def kernel(tmp_path: Path) -> Iterator[Kernel]:
    started = Kernel(tmp_path)
    try:
        yield started
        assert list(started.temporary.iterdir()) == []
    finally:
        started.client.stop_channels()
        started.manager.shutdown_kernel(now=True)


def test_the_command_runs_a_file_and_gives_its_exit_code(tmp_path: Path) -> None:
    command = Path(sys.executable).with_name("gridlens")
    (tmp_path / "a.cu").write_text('#include <iostream>\nint main() { std::cout << 6 * 7; return 5; }\n')
    result = subprocess.run([command, "run", "a.cu"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (result.stdout, result.returncode) == ("42", 3)
    doctor = subprocess.check_output([command, "doctor"], text=True)
    assert "ok       Numba" in doctor
    assert f"ok       CJK font     {Path(sys.prefix).resolve()}" in doctor


def test_the_example_runs_from_top_to_bottom(tmp_path: Path) -> None:
    notebook = nbformat.read(EXAMPLE, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    cells = {cell.id: shown(cell.get("outputs", [])) for cell in notebook.cells}
    for name, printed, kernel_name in [
        ("threads", "50 100 150 200 250 300 350 400 450 500", "halve"),
        ("mistake", "cell.cu:4:", "squares"),
        ("order", "queue = 20, 30, 40, 50, 60, 60", "move_up"),
        ("cost", "sectors", "gather"),
        ("numba", "[ 50 100 150 200 250 300 350 400 450 500]", "halve"),
    ]:
        assert printed in cells[name].text
        [page] = cells[name].pages
        assert kernel_name in page
    assert list(tmp_path.iterdir()) == []


def test_errors_name_the_cells_own_lines(kernel: Kernel) -> None:
    for cell, place in [
        ("%%cuda\nint main() {\n  oops;\n}", "cell.cu:3:3: error"),
        ("\n\n%%cuda --quiet\n\nint main() {\n  oops;\n}", "cell.cu:6:3: error"),
        ("%%numba\nx = 1\nx = = 2", "cell.py:3:5: error"),
    ]:
        result = kernel.run(cell)
        assert place in result.text
        assert result.failed
        assert "Traceback" not in result.text
    assert 'cell.py", line 3' in kernel.run("%%numba\nx = 1\nx / 0").text


def test_bad_options_say_what_is_wrong(kernel: Kernel) -> None:
    for options, words in [
        ("--sideways", "there is no option '--sideways'"),
        ("--order", "--order needs a value"),
        ("--html", "--html needs a value"),
        ('--arg "n=1', "No closing quotation"),
    ]:
        result = kernel.run(f"%%cuda {options}\nint main() {{}}")
        assert words in result.text
        assert result.failed
        assert "Traceback" not in result.text


def test_a_cell_has_the_notebooks_folder_and_variables_in_its_options(kernel: Kernel) -> None:
    (kernel.folder / "step.h").write_text("#define STEP 10\n")
    kernel.run("n = 3")
    result = kernel.run(
        '%%cuda --block {n} --grid 1 --arg "a={1, 2, 3}" --html "my page.html"\n'
        '#include "step.h"\n'
        '// 中文 "></iframe><iframe src=x>\n'
        "__global__ void add(int* a) { a[threadIdx.x] += STEP; }"
    )
    assert "a = 11, 12, 13" in result.text
    assert result.pages == [(kernel.folder / "my page.html").read_text(encoding="utf-8")]


def test_endless_output_is_cut_off(kernel: Kernel) -> None:
    result = kernel.run('%%cuda\n#include <stdio.h>\nint main() { for (;;) puts("é, again and again"); }')
    assert "--max-output" in result.text
    assert len(result.text) < 4 << 20
    assert result.text.count("\ufffd") <= 1  # Only where it was cut.


@pytest.mark.parametrize("cell", [ENDLESS_CUDA, ENDLESS_NUMBA], ids=["cuda", "numba"])
def test_an_interrupted_cell_leaves_no_process(kernel: Kernel, cell: str) -> None:
    processes: list[psutil.Process] = []

    # The program never ends, so this is reached only if output comes as it is printed.
    def interrupt() -> None:
        processes.extend(kernel.descendants())
        kernel.manager.interrupt_kernel()

    result = kernel.run(cell, when_started=interrupt)
    assert survivors(processes) == []
    assert result.failed
    assert result.text.endswith("The cell was interrupted.")
    assert len(result.pages) == 1
    assert "2" in kernel.run("print(1 + 1)").text


def test_a_killed_gridlens_is_reported_and_takes_its_processes_along(kernel: Kernel) -> None:
    processes: list[psutil.Process] = []

    def kill() -> None:
        processes.extend(kernel.descendants())
        next(process for process in processes if process.name() == "gridlens").send_signal(signal.SIGKILL)

    result = kernel.run(ENDLESS_CUDA, when_started=kill)
    assert "gridlens itself was ended" in result.text
    assert survivors(processes) == []


def test_restarting_the_kernel_ends_a_running_cell(kernel: Kernel) -> None:
    kernel.client.execute(ENDLESS_CUDA)
    while "started" not in kernel.client.get_iopub_msg(timeout=300)["content"].get("text", ""):
        pass
    processes = kernel.descendants()
    kernel.manager.restart_kernel()
    assert survivors(processes) == []
