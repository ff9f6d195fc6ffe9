"""Runs programs for the benchmark, and measures their time and memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "programs"


@dataclass
class Run:
    output: str
    launch_seconds: list[float]
    wall_seconds: float
    peak_bytes: int
    engine: str


def output_of(*command: str | Path, **environment: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout.strip()


def resident_bytes(process: int) -> int:
    """Of a process and its descendants. Pages that they share count for each, so it errs high."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        children = [
            child for path in Path(f"/proc/{process}/task").glob("*/children") for child in path.read_text().split()
        ]
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(resident_bytes(int(child)) for child in children)


@contextmanager
def on_one_core() -> Iterator[None]:
    """Programs that are started meanwhile inherit the limit."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def run_gridlens(
    program: Path, source: Path, options: str, arguments: str, watch_memory: bool = False, has_mistake: bool = False
) -> Run:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        report = Path(folder) / "report.json"
        command = [str(program), "run", str(source), "--json", str(report), *options.split(), "--", *arguments.split()]
        start, peak = time.perf_counter(), 0
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err) as process:
            while watch_memory and process.poll() is None:
                peak = max(peak, resident_bytes(process.pid))
                time.sleep(0.01)
        wall = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if process.returncode not in ((0, 1) if has_mistake else (0,)):
            sys.exit(f"{' '.join(command)} failed:\n{err.read().decode()}")
        told = json.loads(report.read_text())
        launches = told["launches"]
        is_unchecked = any(launch["order"]["verdict"] == "unchecked" for launch in launches)
        if "--checks" not in options and is_unchecked and not has_mistake:
            sys.exit(f"{' '.join(command)} left a launch unchecked")
        if has_mistake and not told["findings"]:
            sys.exit(f"{' '.join(command)} found no mistake")
        seconds = [launch["seconds"] for launch in launches]
        return Run(out.read().decode().strip(), seconds, wall, peak, launches[-1]["engine"]["name"])
