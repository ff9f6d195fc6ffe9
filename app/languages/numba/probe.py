"""Prints this Python's executable, its version and numba-cuda's, a line each. Given a script, it adds the line, the
column and the message of its first syntax error, if it has one. It runs none of the script."""

import sys
from importlib import metadata


def main() -> None:
    print(sys.executable)
    print(f"{sys.version_info.major}.{sys.version_info.minor}")
    print(next((found.version for found in metadata.distributions(name="numba-cuda")), ""))
    for path in sys.argv[1:]:
        with open(path, encoding="utf-8") as script:
            try:
                compile(script.read(), path, "exec")
            except SyntaxError as error:
                print(error.lineno or 0, error.offset or 0, error.msg)


main()
