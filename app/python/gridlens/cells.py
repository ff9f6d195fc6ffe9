"""The cells %%cuda and %%numba."""

import argparse
import shlex
import signal
import tempfile
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell

from gridlens import relay
from gridlens.frame import show_page

COULD_NOT_START = 2
# The cell's own options come later, and win. A browser cannot show the command line's 128 MiB of output.
DEFAULTS = ["--max-output", "2M"]


class CellError(Exception):
    """Ends "Run All". IPython shows this one line, where a traceback would show only our own code."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class CellInterrupted(CellError, KeyboardInterrupt):
    pass


def split_options(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise UsageError(f"the options cannot be read: {error}. Quote them as in a shell.") from None


def chosen_page(options: list[str]) -> Path | None:
    """The file of the cell's own --html. Whether the options are right is for the program to say."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--html", type=Path, nargs="?")
    page: Path | None = parser.parse_known_args(options)[0].html
    return page


class Cells:
    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._lines_before_source = 1

    def register(self) -> None:
        self._shell.events.register("pre_run_cell", self._count_lines)
        self._shell.register_magic_function(self.cuda, "cell")
        self._shell.register_magic_function(self.numba, "cell")

    def cuda(self, line: str, cell: str) -> None:
        """Runs the cell as a .cu file, and shows what its launches did.

        It takes the options of `gridlens run`, as in `%%cuda --order reverse`. `!gridlens --help` lists them.
        """
        self._run("cell.cu", line, cell)

    def numba(self, line: str, cell: str) -> None:
        """Runs the cell as a whole Numba script, with this notebook's Python, and shows what its launches did.

        It does not see the notebook's variables. It takes the options of `gridlens run`.
        """
        self._run("cell.py", line, cell)

    def _count_lines(self, cell: ExecutionInfo) -> None:
        """IPython drops the %% line and blank ones above it, but the editor numbers them."""
        lines = enumerate((cell.raw_cell or "").splitlines(), start=1)
        self._lines_before_source = next((number for number, line in lines if line.lstrip().startswith("%%")), 1)

    def _run(self, name: str, line: str, cell: str) -> None:
        options = split_options(line)
        source = "\n" * self._lines_before_source + cell
        try:
            with tempfile.TemporaryDirectory(prefix="gridlens-cell-") as folder:
                page = chosen_page(options) or Path(folder, "page.html")
                arguments = ["run", "--stdin", name, "--html", str(page), *DEFAULTS, *options]
                ending = relay.run(arguments, source, scratch=Path(folder))
                # The text has said why a run did not start, and the page may then be an earlier one.
                if ending.exit_code >= 0 and ending.exit_code != COULD_NOT_START and page.is_file():
                    show_page(page)
            if ending.was_interrupted:
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            raise CellInterrupted("The cell was interrupted.") from None
        if ending.exit_code == COULD_NOT_START:
            raise CellError("The cell failed, for the reason above.")
        if ending.exit_code < 0:
            raise CellError(f"gridlens itself was ended ({signal.strsignal(-ending.exit_code)}). Run the cell again.")
