"""CPU time and peak memory of each tool and pipeline, through each format, on generated problems."""

import argparse
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tools import print_header, print_row, run

PROBLEMS = {
    "VRPLIB, capacity alone": ("--recipe cvrp --vehicles {vans}", "day.vrp"),
    "VROOM JSON, hard rules": ("--rules vroom", "day.json"),
    "CSV, every rule": ("--rules all", "day.csv --fleet fleet.csv"),
    "VROOM JSON, pairs with windows": ("--rules windows,pairs", "day.json"),
}
ROUND = [
    "vrp-construct --workers 1",
    "nbh-gen --workers 1",
    "graph-encode",
    "gnn-rank",
    "subsolve-cross --workers 1",
    "vc-eval",
]
OUTPUTS = ["sol", "json", "csv", "geojson", "html"]
PIPELINES = ["solve", "lns-random", "lns-gnn"]


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def note_peaks(pid: int, peaks: dict[int, int]) -> None:
    """Updates the peak kilobytes of every process below `pid`."""
    with suppress(OSError, IndexError):  # it may just have ended
        for child in map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            peaks[child] = int(Path(f"/proc/{child}/status").read_text().split("VmHWM:")[1].split()[0])
            note_peaks(child, peaks)


def measure(command: str, folder: Path, source: str = "/dev/null", sink: str = "/dev/null") -> Usage:
    """GNU time gives the largest process exactly; sampling adds up a pipeline's stages."""
    before, report = children_seconds(), folder / "peak"
    peaks: dict[int, int] = {}
    with (
        (folder / source).open() as stdin,
        (folder / sink).open("w") as stdout,
        (folder / "log").open("w") as log,
    ):
        words = ["time", "--format=%M", f"--output={report}", *command.split()]
        process = subprocess.Popen(words, cwd=folder, stdin=stdin, stdout=stdout, stderr=log)
        while process.poll() is None:
            note_peaks(process.pid, peaks)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{(folder / 'log').read_text()}")
    return Usage(children_seconds() - before, max(int(report.read_text()), sum(peaks.values())) / 1024)


def measure_all(recipe: str, files: str, stops: int, folder: Path) -> Iterator[tuple[str, Usage]]:
    recipe = recipe.format(vans=stops // 25 + 1)  # or the routes' length would be drawn anew for each size
    stops *= 2 if "pairs" in recipe else 1
    yield "vrp-gen", measure(f"vrp-gen {recipe} --stops {stops} --output {files}", folder)
    yield "vrp-import", measure(f"vrp-import {files}", folder, sink="stream")
    for command in ROUND:
        yield command.split()[0], measure(command, folder, "stream", "next")
        (folder / "next").replace(folder / "stream")
    yield "vrp-dump", measure("vrp-dump", folder, "stream")
    for extension in OUTPUTS:
        if extension != "geojson" or files != "day.vrp":
            yield (
                f"vrp-export .{extension}",
                measure(f"vrp-export --output plan.{extension}", folder, "stream"),
            )
    for pipeline in PIPELINES:
        yield (
            f"vrp-run {pipeline} --rounds 2",
            measure(f"vrp-run {pipeline} {files} --rounds 2 --workers 1", folder),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes", type=int, nargs="*", default=[100, 1000, 10000, 100000], help="stops, or pairs"
    )
    parser.add_argument("--only", default="", help="the problems with this word in their titles")
    arguments = parser.parse_args()
    sizes = arguments.sizes
    print(run("vrp-run", "--version").decode(), end="")
    for title, (recipe, files) in PROBLEMS.items():
        if arguments.only not in title:
            continue
        with tempfile.TemporaryDirectory() as folder:
            columns = [dict(measure_all(recipe, files, stops, Path(folder))) for stops in sizes]
        print_header(title, *(f"{stops:,}" for stops in sizes), "Last step: time, memory")
        for name, last in columns[-1].items():
            usages = [column[name] for column in columns]
            before = usages[-2:][0]
            print_row(
                f"`{name}`",
                *(f"{1000 * usage.seconds:,.0f} ms, {usage.megabytes:.0f} MB" for usage in usages),
                f"×{last.seconds / before.seconds:.1f}, ×{last.megabytes / before.megabytes:.1f}",
            )


if __name__ == "__main__":
    main()
