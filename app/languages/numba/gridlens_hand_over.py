"""Hands each kernel's IR to gridlens, through the stand-in driver, when Numba first loads the kernel."""

import atexit
import ctypes
import inspect
import json
import sys
from types import FrameType
from typing import Any

import gridlens_lowering as lowering
import gridlens_source as source
from gridlens_lowering import Json, described, wraps
from numba.cuda import codegen, dispatcher, types
from numba.cuda.cudadrv import nvvm

# An array is these arguments, then its shape, then its strides: meminfo, parent, nitems, itemsize, data.
ARRAY_DATA, ARRAY_SHAPE = 4, 5

driver = ctypes.CDLL("libcuda.so.1")


def place_of_caller(text: int, room: int) -> int:
    """The innermost of the user's lines that led to this call of the driver."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and not source.is_users(frame.f_code.co_filename):
        frame = frame.f_back
    if frame is None:
        return 0
    origin = source.origins_in(frame.f_code).get(frame.f_lasti)
    line, column = (origin.span.lineno, (origin.span.col_offset or 0) + 1) if origin else (frame.f_lineno, 1)
    place = f"{line} {column} {frame.f_code.co_filename}".encode(errors="replace")[:room]
    ctypes.memmove(text, place, len(place))
    return len(place)


locator = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int)(place_of_caller)


def parameter(kernel: Any, name: str, numba_type: Any) -> Json:
    count = len(kernel.target_context.get_arg_packer([numba_type]).argument_types)
    found: Json = {"name": name, "arguments": count, "type": described(getattr(numba_type, "dtype", numba_type))}
    if isinstance(numba_type, types.Array):
        found["pointer"] = ARRAY_DATA
        if numba_type.layout == "C":
            found["inner_sides"] = list(range(ARRAY_SHAPE + 1, ARRAY_SHAPE + numba_type.ndim))
    elif isinstance(numba_type, (types.Record, types.CPointer)):
        found.update(pointer=0, type=described(numba_type if isinstance(numba_type, types.Record) else numba_type.dtype))
    elif isinstance(numba_type, types.BaseTuple):
        found["type"] = described(numba_type)
    return found


def hand_over(kernel: Any) -> None:
    names = inspect.signature(kernel.py_func).parameters
    parameters = [parameter(kernel, name, numba_type) for name, numba_type in zip(names, kernel.argument_types)]
    module = {
        "ir": [nvvm.llvm_replace(text) for text in kernel.library.llvm_strs],
        "kernels": [{"symbol": kernel.entry_name, "parameters": parameters}],
        **lowering.notes,
    }
    driver.gridlensLoadModule(json.dumps(module).encode())


def install() -> None:
    driver.gridlensSetLocator(locator)
    # The interpreter is gone before the last of the driver's calls.
    atexit.register(driver.gridlensSetLocator, None)
    # A cached kernel has no IR.
    dispatcher.CUDADispatcher.enable_caching = lambda _self: None

    @wraps(dispatcher, "compile_cuda")
    def compile_with_lines(original: Any, *arguments: Any, **options: Any) -> Any:
        options.get("nvvm_options", {}).pop("g", None)
        return original(*arguments, **{**options, "debug": False, "lineinfo": True})

    @wraps(dispatcher._Kernel, "__init__")
    def remember_kernel(original: Any, self: Any, function: Any, *arguments: Any, **options: Any) -> None:
        if options.get("debug"):
            driver.gridlensNoteDebugIgnored(function.__name__.encode())
        original(self, function, *arguments, **{**options, "debug": False})
        self.library.gridlens_kernel = self

    @wraps(codegen.CUDACodeLibrary, "get_cufunc")
    def load_kernel(original: Any, self: Any) -> Any:
        if (kernel := vars(self).pop("gridlens_kernel", None)) is not None:
            hand_over(kernel)
        return original(self)
