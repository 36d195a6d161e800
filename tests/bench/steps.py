"""The CPU time of a search step under each group of rules, on generated days of 1,000 stops."""

import argparse
import json
import tempfile
from pathlib import Path

from scaling import children_seconds
from tools import print_header, print_row, run

RULES = {
    "Hard windows": "windows",
    "Capacity alone": "capacity",
    "A lunch break": "windows,breaks",
    "Breaks that fall due": "windows,rests",
    "Pairs": "windows,pairs",
    "Pairs with limits on rides": "windows,rides",
    "VROOM's rules": "vroom",
    "Soft windows and overtime": "windows,soft,overtime",
    "Every price": "windows,soft,fleet,skills,overtime,overload,paid,co2,optional",
    "Every price and rule": "all",
}


def seconds_a_step(rules: str, seed: int, rounds: int) -> float:
    """Of the whole pipeline. A checkpoint counts the steps."""
    problem = run("vrp-gen", "--stops", 1000, "--rules", rules, "--seed", seed)
    with tempfile.TemporaryDirectory() as folder:
        checkpoint, before = Path(folder, "checkpoint"), children_seconds()
        options = ["--rounds", rounds, "--workers", 1, "--checkpoint", checkpoint]
        run("vrp-run", "solve", "-", *options, stdin=problem)
        seconds = children_seconds() - before
        records = map(json.loads, run("vrp-dump", stdin=checkpoint.read_bytes()).splitlines())
        return seconds / max(record["steps"] for record in records if record["type"] == "plan")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    print_header("Rules", "`vrp-gen --rules`", "A step", "Against hard windows")
    times = []
    for title, rules in RULES.items():
        seeds = range(1, arguments.seeds + 1)
        times.append(sum(seconds_a_step(rules, seed, arguments.rounds) for seed in seeds) / len(seeds))
        print_row(title, f"`{rules}`", f"{1e6 * times[-1]:.1f} µs", f"×{times[-1] / times[0]:.1f}")


if __name__ == "__main__":
    main()
