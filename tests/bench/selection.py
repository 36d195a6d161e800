"""The tables of docs/selection.md. Each cost is a mean over problems or seeds, relative to the baseline's."""

import argparse
import csv
import json
import random
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from tools import print_header, print_row, run

THESIS = ["1-one-way", "1-both-ways", "2-one-way", "2-both-ways", "3", "4-attributes", "4-edge-type"]
THESIS += ["4-without-3", "5-one-way", "5-both-ways", "6", "6-without-5", "7"]
FIRST_SEED = 900001  # far from those of any training
ROOT = Path(__file__).parents[2]
FOREST = ROOT / "pipelines/forest-rank"

Curve = list[float]  # the best cost after each round
Case = tuple[Path, int]  # a problem and a seed


def shell(command: str) -> str:
    """Returns what it wrote to stderr."""
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr.decode()}")
    return done.stderr.decode()


def days(options: argparse.Namespace) -> list[Case]:
    recipe = [f"--rules={options.rules}", f"--stops={options.stops}"]
    cases = [(options.folder / f"day-{seed}", seed) for seed in range(1, options.seeds + 1)]
    for path, seed in cases:
        path.write_bytes(run("vrp-gen", *recipe, "--seed", FIRST_SEED + seed))
    return cases


def chosen_cases(options: argparse.Namespace) -> list[Case]:
    return [(path, seed) for path in options.problem for seed in range(1, options.seeds + 1)] or days(options)


def curves(folder: Path, pipeline: str, cases: list[Case], rounds: int) -> list[Curve]:
    result, trace = [], folder / "trace.csv"
    for problem, seed in cases:
        options = [
            f"--rounds={rounds}",
            f"--seed={seed}",
            "--workers=1",
            "--patience=3600",
            f"--trace={trace}",
        ]
        run("vrp-run", *pipeline.split(), problem, *options)
        result.append([float(row["best_cost"]) for row in csv.DictReader(trace.read_text().splitlines()[1:])])
    return result


def mean_curve(own: list[Curve], baseline: list[Curve], sample: list[int]) -> Curve:
    scaled = [[cost / baseline[case][-1] for cost in own[case]] for case in sample]
    return [sum(costs) / len(costs) for costs in zip(*scaled, strict=True)]


def with_interval(statistic: Callable[[list[int]], float], cases: int, form: str) -> str:
    """Its value, and the middle 95% of its values when the cases are drawn anew."""
    draw = random.Random(1)
    values = sorted(statistic(draw.choices(range(cases), k=cases)) for _ in range(400))
    text = f"{statistic(list(range(cases))):{form}} ({values[10]:{form}} to {values[-11]:{form}})"
    return text.replace("inf", "over 1")


def cost_change(own: list[Curve], baseline: list[Curve]) -> str:
    return with_interval(
        lambda sample: mean(own[c][-1] / baseline[c][-1] - 1 for c in sample), len(own), "+.2%"
    )


def share_of_rounds(own: list[Curve], baseline: list[Curve]) -> str:
    def share(sample: list[int]) -> float:
        curve = mean_curve(own, baseline, sample)
        return next(((i + 1) / len(curve) for i, cost in enumerate(curve) if cost <= 1), float("inf"))

    return with_interval(share, len(own), ".2f")


def compare_rounds(options: argparse.Namespace) -> None:
    folder, rounds = options.folder, options.rounds
    cases = chosen_cases(options)
    baseline = curves(folder, "lns-random", cases, rounds)
    print_header("Pipeline", "Rounds", "Share of them to reach `lns-random`'s cost", "Cost after them")
    for pipeline in options.pipeline:
        own = curves(folder, pipeline, cases, rounds)
        # Without annealing, a shorter run is the beginning of a longer one.
        for horizon in rounds // 4, rounds // 2, rounds:
            pair = [[curve[:horizon] for curve in side] for side in (own, baseline)]
            print_row(f"`{pipeline}`", horizon, share_of_rounds(*pair), cost_change(*pair))


def compare_clock(options: argparse.Namespace) -> None:
    cases, plan = chosen_cases(options), options.folder / "plan.json"

    def costs(pipeline: str) -> list[Curve]:
        result = []
        for problem, seed in cases:
            limits = [f"--time={options.seconds}", f"--seed={seed}", "--workers=1"]
            run("vrp-run", *pipeline.split(), problem, *limits, "--output", plan)
            result.append([json.loads(plan.read_text())["summary"]["cost"]])
        return result

    baseline = costs(options.pipeline[0])
    print_header("Pipeline", f"Cost after {options.seconds} s, against `{options.pipeline[0]}`")
    for pipeline in options.pipeline[1:]:
        print_row(f"`{pipeline}`", cost_change(costs(pipeline), baseline))


def accuracy(labels: Path, variant: str, ranker: str) -> str:
    report = shell(f"graph-encode --variant={variant} <{labels} | {ranker} | pair-gen >/dev/null")
    splits = [(float(right), int(pairs)) for right, pairs in re.findall(r"([\d.]+)% right of (\d+)", report)]
    return f"{sum(right * pairs for right, pairs in splits) / sum(pairs for _, pairs in splits):.1f}%"


def compare_variants(options: argparse.Namespace) -> None:
    folder = options.folder
    cases = chosen_cases(options)
    baseline = curves(folder, "lns-random", cases, options.rounds)

    def report(name: str, variant: str, ranker: str, pipeline: str) -> None:
        change = cost_change(curves(folder, pipeline, cases, options.rounds), baseline) if pipeline else ""
        print_row(name, accuracy(options.test, variant, ranker), change)

    print_header("Ranker", "Pairs right", f"Cost after {options.rounds} rounds")
    dataset, model = folder / "variant.pairs", folder / "variant.model"
    for variant in options.variant or [*THESIS, "stops", "routes"]:
        shell(f"graph-encode --variant={variant} <{options.train} | pair-gen >{dataset}")
        run("gnn-train", dataset, model, f"--epochs={options.epochs}")
        choice = f"--variant={variant} --model={model}"
        report(f"`{variant}`", variant, f"gnn-rank --model={model}", f"lns-gnn {choice}")
        if variant in ("7", "routes"):
            run(FOREST, "--train", dataset, model)
            report(f"Forest on `{variant}`", variant, f"{FOREST} {model}", f"lns-forest {choice}")
    report("Least recently tried", "routes", "nbh-rank", "lns-age")
    report("The shipped forest", "routes", f"{FOREST} {ROOT}/models/ranker.forest", "lns-forest")
    report("The shipped model", "routes", "gnn-rank", "lns-gnn")
    second_labelling = f"nbh-rank --by=gains | subsolve-cross --all --repeats={options.repeats}"
    report("A second labelling", "routes", second_labelling, "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for scratch files")
    parser.add_argument("--stops", type=int, default=1000, help="of the generated days")
    parser.add_argument("--rules", default="windows,fleet,depots", help="of those")
    parser.add_argument("--seeds", type=int, default=10, help="days, or runs of each given problem")
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--problem", type=Path, action="append", default=[], help="in place of the days")
    tables = parser.add_subparsers(required=True)
    rounds = tables.add_parser("rounds", help="how soon pipelines reach lns-random's cost")
    rounds.add_argument("pipeline", nargs="+")
    rounds.set_defaults(table=compare_rounds)
    clock = tables.add_parser("clock", help="costs at equal time, against the first pipeline's")
    clock.add_argument("seconds", type=float)
    clock.add_argument("pipeline", nargs="+")
    clock.set_defaults(table=compare_clock)
    variants = tables.add_parser("variants", help="trains and scores each variant and baseline")
    variants.add_argument("train", type=Path, help="from vrp-run pairs --raw")
    variants.add_argument("test", type=Path, help="likewise, of other problems")
    variants.add_argument("--repeats", type=int, default=4, help="of the test's labels")
    variants.add_argument("--epochs", type=int, default=4)
    variants.add_argument("--variant", action="append", help="only these")
    variants.set_defaults(table=compare_variants)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    options.table(options)


if __name__ == "__main__":
    main()
