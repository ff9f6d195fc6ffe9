"""gridlens shows what a CUDA launch does. In a notebook, `%load_ext gridlens` adds the cells %%cuda and %%numba."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: "InteractiveShell") -> None:
    from gridlens.cells import Cells  # The command works without IPython.

    Cells(shell).register()
