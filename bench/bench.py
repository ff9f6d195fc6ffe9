"""Measures gridlens beside its peers in one run, checks every result, and prints the ratios."""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import PROGRAMS, Run, output_of, run_gridlens

THREADS = {"add": 1_000_192, "reduce": 1 << 20, "matmul": 256 * 256, "stencil": 1024 * 1024, "histogram": 1 << 20}
IN_NUMBA = ("add", "reduce", "matmul")
LAUNCHES = 41


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def nanoseconds_a_thread(binaries: Path, name: str, with_slow_peers: bool) -> dict[str, float]:
    peer, kernels = binaries / "gridlens-bench-peer", PROGRAMS / "kernels.cl"
    answers = {
        "plain loop": output_of(peer, name, str(LAUNCHES)).split(),
        "PoCL": output_of(peer, name, str(LAUNCHES), kernels, OCL_ICD_VENDORS="pocl.icd").split(),
    }
    if with_slow_peers:
        answers["Oclgrind"] = output_of("oclgrind", "--data-races", peer, name, "1", kernels).split()
    for label, options, launches in (
        ("bounds", "--checks bounds --order parallel", LAUNCHES),
        ("all", "", LAUNCHES),
        ("general", "--engine general", 3),
    ):
        run = run_gridlens(binaries / "gridlens", PROGRAMS / "kernels.cu", options, f"{name} {launches}")
        answers[label] = [run.output, str(median(run.launch_seconds))]
    for label, (checksum, _) in answers.items():
        if checksum != answers["plain loop"][0]:
            sys.exit(f"{label} gives another result than the plain loop for {name}")
    times = {label: float(seconds) * 1e9 / THREADS[name] for label, (_, seconds) in answers.items()}
    if with_slow_peers and name in IN_NUMBA:
        script = Path(__file__).with_name("numba_peer.py")
        times["Numba"] = float(output_of(sys.executable, "-B", script, name, NUMBA_ENABLE_CUDASIM="1")) * 1e9
    return times


def compare_kernels(binaries: Path, with_slow_peers: bool) -> None:
    columns = ("plain loop", "PoCL", "bounds", "all", "general", "Oclgrind", "Numba")
    heading("Nanoseconds a thread", "", *columns, "PoCL / bounds", "Oclgrind / all")
    for name in THREADS:
        times = nanoseconds_a_thread(binaries, name, with_slow_peers)
        row(
            name,
            *(figure(times[column]) if column in times else "" for column in columns),
            figure(times["PoCL"] / times["bounds"]),
            figure(times["Oclgrind"] / times["all"]) if with_slow_peers else "",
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
    parts = ["kernels", "compile", "scale", "frames"]
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("binaries", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--quick", action="store_true", help="leave out Oclgrind and Numba, which take minutes")
    options = parser.parse_args()
    chosen = options.only or parts
    if "kernels" in chosen:
        compare_kernels(options.binaries, not options.quick)
    if "compile" in chosen:
        compare_compiling(options.binaries)
    if "scale" in chosen:
        measure_scale(options.binaries)
    if "frames" in chosen:
        measure_frames(options.binaries)


if __name__ == "__main__":
    main()
