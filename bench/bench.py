"""Measures gridlens beside its peers in one run, checks every result, and prints the ratios."""

import argparse
import math
import os
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import PROGRAMS, Run, on_one_core, output_of, run_gridlens


@dataclass
class Workload:
    name: str
    title: str
    threads: int
    in_opencl: bool = False
    in_numba: bool = False
    launches: int = 41
    large_scale: int = 16
    """How many times larger it is made to keep many cores busy."""


WORKLOADS = (
    Workload("add", "Add, 1,000,003 floats", 1_000_192, in_opencl=True, in_numba=True),
    Workload("reduce", "Tree reduction, 2²⁰", 1 << 20, in_opencl=True, in_numba=True),
    Workload("matmul", "Tiled matmul, 256²", 256**2, in_opencl=True, in_numba=True),
    Workload("stencil", "Stencil, 1,024²", 1024**2, in_opencl=True),
    Workload("histogram", "Histogram in shared memory, 2²⁰", 1 << 20, in_opencl=True),
    Workload("naive", "Naive matmul, 256²", 256**2),
    Workload("shuffle", "Shuffle reduction, 2²⁰", 1 << 20),
    Workload("blur", "3 x 3 blur, 1,024²", 1024**2),
    Workload("nbody", "N-body with structs, 4,096", 4096, launches=15, large_scale=4),
)
MISTAKES = {
    "unset": "Add: every thread reads unset memory",
    "overrun": "Add: half of the threads overrun",
    "exit": "Threads of every block exit before a barrier",
    "barrier": "Reduction with no barrier: every block races",
    "tiles": "Tiled matmul, 128 deep, with one barrier of two",
    "in-place": "Stencil in place: every thread races",
}


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def run_workload(binaries: Path, work: Workload, options: str, launches: int, scale: int = 1) -> Run:
    return run_gridlens(binaries / "gridlens", PROGRAMS / "kernels.cu", options, f"{work.name} {launches} {scale}")


def nanoseconds_a_thread(binaries: Path, work: Workload, with_slow_peers: bool) -> dict[str, float]:
    peer, kernels, name = binaries / "gridlens-bench-peer", PROGRAMS / "kernels.cl", work.name
    answers = {"plain": output_of(peer, name, str(work.launches)).split()}
    if work.in_opencl:
        answers["PoCL"] = output_of(peer, name, str(work.launches), kernels, OCL_ICD_VENDORS="pocl.icd").split()
    if work.in_opencl and with_slow_peers:
        answers["Oclgrind"] = output_of("oclgrind", "--data-races", peer, name, "1", kernels).split()
    for label, options, launches in (
        ("bounds", "--checks bounds --order parallel", work.launches),
        ("all", "", work.launches),
        ("general", "--engine general", 1),
    ):
        run = run_workload(binaries, work, options, launches)
        answers[label] = [*run.output.split(), str(median(run.launch_seconds))]
    plain_hash, plain_sum, _ = answers["plain"]
    for label, (its_hash, its_sum, _) in answers.items():
        is_close = name == "nbody" and math.isclose(float(its_sum), float(plain_sum), rel_tol=1e-5)
        if its_hash != plain_hash and not is_close:
            sys.exit(f"{label} gives another result than the plain loop for {name}")
    times = {label: float(answer[-1]) * 1e9 / work.threads for label, answer in answers.items()}
    if with_slow_peers and work.in_numba:
        script = Path(__file__).with_name("numba_peer.py")
        times["Numba"] = float(output_of(sys.executable, "-B", script, name, NUMBA_ENABLE_CUDASIM="1")) * 1e9
    return times


def compare_kernels(binaries: Path, with_slow_peers: bool) -> None:
    columns = {
        "plain": "Plain loop",
        "PoCL": "PoCL",
        "bounds": "`--checks bounds --order parallel`",
        "all": "All checks",
        "general": "`--engine general`",
        "Oclgrind": "Oclgrind `--data-races`",
        "Numba": "Numba",
    }
    ratios = {
        "All checks, over plain": ("all", "plain"),
        "Speed over PoCL's, with bounds and the picture": ("PoCL", "bounds"),
        "Speed over Oclgrind's, with all checks": ("Oclgrind", "all"),
    }
    heading("Nanoseconds a thread", "", *columns.values())
    measured = {}
    for work in WORKLOADS:
        times = measured[work.title] = nanoseconds_a_thread(binaries, work, with_slow_peers)
        row(work.title, *(figure(times[column]) if column in times else "" for column in columns))
    heading("Ratios", "", *ratios)
    for title, times in measured.items():
        row(title, *(figure(times[one] / times[other]) if one in times else "" for one, other in ratios.values()))


def compare_mistakes(binaries: Path) -> None:
    heading("Milliseconds a launch of 2²⁰ threads", "Mistake", "Without it", "With it", "Ratio", "Engine")
    program, source = binaries / "gridlens", PROGRAMS / "mistakes.cu"
    for name, title in MISTAKES.items():
        right = median(run_gridlens(program, source, "", f"{name} 0 15").launch_seconds)
        run = run_gridlens(program, source, "", f"{name} 1 15", has_mistake=True)
        wrong = median(run.launch_seconds)
        row(title, figure(right * 1e3), figure(wrong * 1e3), figure(wrong / right), run.engine)


def compare_cores(binaries: Path) -> None:
    cores = len(os.sched_getaffinity(0))
    heading("Milliseconds a launch, with all checks", "", "Threads, times", "One core", f"{cores} cores", "Ratio")
    for work in WORKLOADS:
        with on_one_core():
            alone = run_workload(binaries, work, "", 5, work.large_scale)
        together = run_workload(binaries, work, "", 5, work.large_scale)
        if alone.output != together.output:
            sys.exit(f"{work.name} gives another result on {cores} cores than on one")
        one, many = median(alone.launch_seconds), median(together.launch_seconds)
        scale = math.isqrt(work.large_scale) if work.name == "nbody" else work.large_scale
        row(work.title, scale, figure(one * 1e3), figure(many * 1e3), figure(one / many))


def compare_counting(binaries: Path) -> None:
    heading("Time with `--cost` over time without, with all checks", "", "A whole run", "A launch alone")
    for work in WORKLOADS:
        pairs = [[run_workload(binaries, work, each, 9) for each in ("", "--cost")] for _ in range(5)]
        row(
            work.title,
            figure(median(counted.wall_seconds / plain.wall_seconds for plain, counted in pairs)),
            figure(median(min(counted.launch_seconds) / min(plain.launch_seconds) for plain, counted in pairs)),
        )


def add(binaries: Path, source: Path, options: str, elements: int, launches: int, watch_memory: bool = False) -> Run:
    run = run_gridlens(binaries / "gridlens", source, options, f"{elements} {launches}", watch_memory)
    if run.output != "0":
        sys.exit(f"{run.output} of {elements} sums are wrong")
    return run


def compare_compiling(binaries: Path) -> None:
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "edited.cu"
        for edit in range(7):
            source.write_text((PROGRAMS / "add.cu").read_text().replace("b[i] = 2;", f"b[i] = {edit};"))
            ours.append(add(binaries, source, "", 1000, 1).wall_seconds)
            if shutil.which("nvcc"):
                start = time.perf_counter()
                output_of("nvcc", source, "-o", Path(folder) / "edited")
                theirs.append(time.perf_counter() - start)
    heading("An edited file with <iostream>, in seconds", "gridlens, start to result", "nvcc, build only", "ratio")
    row(
        figure(median(ours)),
        *([figure(median(theirs)), figure(median(theirs) / median(ours))] if theirs else ["no nvcc", ""]),
    )


def measure_scale(binaries: Path) -> None:
    heading(
        "Vector add at scale",
        "elements",
        "launches",
        "options",
        "seconds in launches",
        "seconds in all",
        "peak MB",
        "peak / buffers",
    )
    for elements, launches, options in (
        (10**7, 1, ""),
        (10**8, 1, ""),
        (10**8, 1, "--checks bounds"),
        (10**8, 1, "--checks bounds --order parallel"),
        (10**6, 500, ""),
        (4096, 1_000, ""),
        (4096, 10_000, ""),
    ):
        run = add(binaries, PROGRAMS / "add.cu", options, elements, launches, watch_memory=True)
        share = figure(run.peak_bytes / (6 * 4 * elements)) if launches == 1 else ""
        row(
            f"{elements:,}",
            f"{launches:,}",
            options,
            figure(sum(run.launch_seconds)),
            figure(run.wall_seconds),
            figure(run.peak_bytes / 1e6),
            share,
        )


def measure_frames(binaries: Path) -> None:
    print("\nThe window\n")
    print(output_of("xvfb-run", "-a", "-s", "-screen 0 1600x900x24", binaries / "gridlens-frame-bench"))


def main() -> None:
    parts = ["kernels", "mistakes", "cores", "cost", "compile", "scale", "frames"]
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("binaries", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--quick", action="store_true", help="leave out Oclgrind and Numba, which take minutes")
    options = parser.parse_args()
    chosen = options.only or parts
    if "kernels" in chosen:
        compare_kernels(options.binaries, not options.quick)
    if "mistakes" in chosen:
        compare_mistakes(options.binaries)
    if "cores" in chosen:
        compare_cores(options.binaries)
    if "cost" in chosen:
        compare_counting(options.binaries)
    if "compile" in chosen:
        compare_compiling(options.binaries)
    if "scale" in chosen:
        measure_scale(options.binaries)
    if "frames" in chosen:
        measure_frames(options.binaries)


if __name__ == "__main__":
    main()
