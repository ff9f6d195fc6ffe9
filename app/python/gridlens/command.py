"""The `gridlens` command: it becomes the program that the wheel carries."""

import importlib.util
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).resolve().parent / "tree" / "bin" / "gridlens"


def main() -> NoReturn:
    # This environment need not be active, so its Python need not be the one on the PATH.
    if importlib.util.find_spec("numba_cuda") is not None:
        os.environ.setdefault("GRIDLENS_PYTHON", sys.executable)
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
