"""Runs the program for a cell, and passes its output on as it comes."""

import codecs
import os
import select
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from gridlens.command import PROGRAM

SECONDS_TO_STOP = 10


class Ending(NamedTuple):
    exit_code: int  # Negative after a signal.
    was_interrupted: bool


class Relay:
    def __init__(self, pipe: int) -> None:
        self._pipe = pipe
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def copy(self, seconds: float | None = None) -> bool:
        """False if the time was up before the pipe was closed."""
        start = time.monotonic()
        while seconds is None or time.monotonic() - start < seconds:
            # Python acts on a signal that reached another of the kernel's threads only between waits.
            if select.select([self._pipe], [], [], 0.1)[0]:
                data = os.read(self._pipe, 1 << 16)
                sys.stdout.write(self._decoder.decode(data, final=not data))
                if not data:
                    return True
        return False


def run(arguments: list[str], source: str, scratch: Path) -> Ending:
    """The first interrupt asks for a report of what has run, and a second kills. Only `scratch` needs cleaning."""
    environment = {"GRIDLENS_PYTHON": sys.executable, **os.environ, "TMPDIR": str(scratch)}
    with tempfile.TemporaryFile(dir=scratch) as text:
        text.write(source.encode(errors="replace"))
        text.seek(0)
        # It stays in the kernel's process group, so that it ends when Jupyter kills the kernel.
        with subprocess.Popen(
            [PROGRAM, *arguments], stdin=text, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
        ) as process:
            assert process.stdout is not None
            relay = Relay(process.stdout.fileno())
            try:
                relay.copy()
                return Ending(process.wait(), was_interrupted=False)
            except KeyboardInterrupt:
                # Jupyter has sent SIGINT to the whole group, and another would be the Ctrl-C that quits at once.
                process.terminate()
                if not relay.copy(SECONDS_TO_STOP):
                    process.kill()
                return Ending(process.wait(), was_interrupted=True)
            finally:
                process.kill()
                process.wait()
                sys.stdout.flush()
