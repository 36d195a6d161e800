"""The tables of docs/tactics.md: how well each ranker chooses a run's tactic, and what that gains."""

import argparse
import io
import json
import math
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import msgpack
import numpy as np
from selection import FIRST_SEED, FOREST, ROOT, with_interval
from tools import print_header, print_row, run

Record = dict[str, Any]
FOLDS = 10
END = msgpack.packb({"type": "end", "version": 1})
# What the formula may look at, for the heat and for the population. None of it needs a matrix.
FOR_HEAT = ["steps", "route_stops", "windows", "fixed", "paid", "optional"]
FOR_MEMBERS = ["steps", "stops", "windows"]


def records(stream: bytes) -> list[Record]:
    return list(msgpack.Unpacker(io.BytesIO(stream), max_buffer_size=2**30))


def offers(stream: bytes) -> list[Record]:
    return [record for record in records(stream) if record["type"] == "neighbourhood"]


class Labelled:
    """One problem. `gains` has a row for each tactic, the rule's first, and a column for each seed."""

    def __init__(self, path: Path) -> None:
        self.graphs = run("graph-encode", "--variant=tactics", stdin=path.read_bytes())
        self.example = records(run("pair-gen", stdin=self.graphs))[0]
        candidates = offers(self.graphs)
        self.gains = np.array([np.frombuffer(offer["gains"].data) for offer in candidates])
        names = [name[7:] for name in self.example.get("features", []) if name.startswith("tactic.")]
        rows = [np.frombuffer(offer["graph"]["tactic"]["features"].data, "<f4") for offer in candidates]
        self.rows = [dict(zip(names, row.tolist(), strict=False)) for row in rows]

    def pick(self, *ranker: object) -> int:
        return [offer["rank"] for offer in offers(run(*ranker, stdin=self.graphs))].index(0)

    def saving(self, tactic: int) -> float:
        return float((self.gains[tactic] - self.gains[0]).mean())


def oracle(gains: np.ndarray) -> float:
    """What the row that is best for the other seeds saves on each seed, against the first row."""
    others = gains.sum(1, keepdims=True) - gains
    return float(mean(gains[row, seed] - gains[0, seed] for seed, row in enumerate(others.argmax(0))))


def terms(problem: Labelled) -> np.ndarray:
    """The gain is taken to be a parabola in the heat's logarithm, plus a term for having a population."""
    rows = []
    for row in problem.rows:
        heat, bred = row["heat"], row["members"] > 0
        rows.append([heat**2, heat, *(heat * row[name] for name in FOR_HEAT)])
        rows[-1] += [bred, *(bred * row[name] for name in FOR_MEMBERS)]
    return np.array(rows) - np.mean(rows, 0)


def fit_formula(problems: list[Labelled]) -> np.ndarray:
    rows = np.concatenate([terms(problem) for problem in problems])
    gains = np.concatenate([np.clip(p.gains.mean(1) - np.median(p.gains), -3, 3) for p in problems])
    return np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]), rows.T @ gains)


def print_formula(weights: np.ndarray) -> None:
    heat = -weights[1 : 2 + len(FOR_HEAT)] / (2 * weights[0])
    print("\nheat =", *(f"{w:+.2f} {name}" for w, name in zip(heat, ["", *FOR_HEAT], strict=True)))
    members = zip(weights[2 + len(FOR_HEAT) :], ["", *FOR_MEMBERS], strict=True)
    print("a population gains", *(f"{w:+.2f} {name}" for w, name in members))


def compare_rankers(options: argparse.Namespace) -> None:
    """Each problem is judged by rankers that were trained without it."""
    problems = [Labelled(path) for path in sorted(options.labels.glob("*/stdout")) if path.stat().st_size]
    problems = [problem for problem in problems if problem.example["type"] == "pairs"]
    savings: dict[str, list[float]] = {"The fitted formula": [], "A forest": [], "The network": []}
    dataset, model, forest = (options.labels / name for name in ("fold.pairs", "fold.model", "fold.forest"))
    for fold in range(FOLDS):
        splits = [
            ["test", "validation"][place] if (place := (i - fold) % FOLDS) < 2 else "train"
            for i in range(len(problems))
        ]
        examples = [
            problem.example | {"split": split} for problem, split in zip(problems, splits, strict=True)
        ]
        dataset.write_bytes(b"".join(map(msgpack.packb, examples)) + END)
        run("gnn-train", dataset, model, *options.training.split())
        run(FOREST, "--train", dataset, forest)
        weights = fit_formula([p for p, split in zip(problems, splits, strict=True) if split != "test"])
        for problem in problems[fold::FOLDS]:
            savings["The fitted formula"].append(problem.saving(int((terms(problem) @ weights).argmax())))
            savings["A forest"].append(problem.saving(problem.pick(FOREST, forest)))
            savings["The network"].append(problem.saving(problem.pick("gnn-rank", "--model", model)))
    problems = [problem for fold in range(FOLDS) for problem in problems[fold::FOLDS]]
    savings["An oracle"] = [oracle(problem.gains) for problem in problems]
    print_header(
        f"Chooser, on {len(problems)} problems", "Saves against the first tactic", "Against the formula"
    )
    for name, own in savings.items():
        lead = [a - b for a, b in zip(own, savings["The fitted formula"], strict=True)]
        print_row(name, percent(own), percent(lead))
    print_formula(fit_formula(problems))


def percent(values: list[float]) -> str:
    return with_interval(lambda sample: mean(values[i] for i in sample) / 100, len(values), "+.2%")


def unseen_problems(count: int) -> Iterator[bytes]:
    return (run(ROOT / "make/tactic-problem", FIRST_SEED + i) for i in range(count))


def log_cost(problem: bytes, pipeline: str, seconds: float, *options: str) -> float:
    """In percent."""
    limits = [f"--time={seconds}", "--workers=1", "--output=-.json"]
    return 100 * math.log(
        json.loads(run("vrp-run", pipeline, "-", *limits, *options, stdin=problem))["summary"]["cost"]
    )


def compare_sizes(options: argparse.Namespace) -> None:
    """What an oracle would gain by choosing a neighbourhood's size or effort for each problem."""
    choices = [[], ["--size=200"], ["--size=900"], ["--effort=2"], ["--effort=12"]]
    gains = [
        -np.array(
            [
                [log_cost(problem, "solve", 1, f"--seed={seed}", *choice) for seed in (1, 2)]
                for choice in choices
            ]
        )
        for problem in unseen_problems(options.problems)
    ]
    print_header("An oracle chooses", "Saves")
    print_row("Size", percent([oracle(own[[0, 1, 2]]) for own in gains]))
    print_row("Effort", percent([oracle(own[[0, 3, 4]]) for own in gains]))


def compare_clock(options: argparse.Namespace) -> None:
    """A pipeline's cost against the baseline's, and the share of that one's time in which it does as well."""
    runs = [(options.baseline, 1), (options.pipeline, 1), (options.pipeline, 0.5)]
    logs = [
        [log_cost(problem, pipeline, share * options.seconds) for pipeline, share in runs]
        for problem in unseen_problems(options.problems)
    ]

    def share_of_time(sample: list[int]) -> float:
        baseline, whole, half = (mean(logs[i][column] for i in sample) for column in range(3))
        return 2 ** ((whole - baseline) / max(half - whole, 0.01))

    print_header("Pipeline", f"Cost against `{options.baseline}`", "Share of its time")
    print_row(
        f"`{options.pipeline}`",
        percent([own - baseline for baseline, own, _ in logs]),
        with_interval(share_of_time, len(logs), ".2f"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    tables = parser.add_subparsers(required=True)
    rankers = tables.add_parser("rankers", help="cross-validates the formula, a forest and the network")
    rankers.add_argument("labels", type=Path, help="the folder that vrp-batch filled")
    rankers.add_argument("--training", default="", help="options of gnn-train")
    rankers.set_defaults(table=compare_rankers)
    sizes = tables.add_parser("sizes", help="the headroom in a neighbourhood's size and effort")
    sizes.add_argument("--problems", type=int, default=22)
    sizes.set_defaults(table=compare_sizes)
    clock = tables.add_parser("clock", help="two pipelines on unseen problems")
    clock.add_argument("baseline")
    clock.add_argument("pipeline")
    clock.add_argument("--seconds", type=float, default=2)
    clock.add_argument("--problems", type=int, default=40)
    clock.set_defaults(table=compare_clock)
    options = parser.parse_args()
    options.table(options)


if __name__ == "__main__":
    main()
