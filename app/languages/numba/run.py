"""Runs a Numba script as `python SCRIPT` would, with its kernels handed to gridlens.

    run.py TEXT SCRIPT [ARGUMENT...]

TEXT is a file with the script's text, which may be newer than what is saved as SCRIPT.
"""

import linecache
import os
import sys
import traceback
import types

import gridlens_hand_over
import gridlens_source


def main() -> int:
    text_file, *sys.argv = sys.argv[1:]
    path = os.path.abspath(sys.argv[0])
    with open(text_file, encoding="utf-8") as file:
        text = file.read()
    # With no time of change, the entry is never refreshed from the disk.
    linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
    gridlens_hand_over.install()

    sys.path[0] = os.path.dirname(path)
    script = types.ModuleType("__main__")
    script.__file__ = path
    sys.modules["__main__"] = script
    try:
        exec(compile(text, path, "exec"), script.__dict__)  # noqa: S102
    except Exception as error:  # noqa: BLE001
        report = traceback.TracebackException.from_exception(error)
        # A mistake in a kernel comes from under some thirty frames of Numba's compiler.
        if not os.environ.get("NUMBA_FULL_TRACEBACKS"):
            report.stack[:] = [frame for frame in report.stack if gridlens_source.is_users(frame.filename)]
        sys.stderr.writelines(report.format())
        return 1
    return 0


sys.exit(main())
