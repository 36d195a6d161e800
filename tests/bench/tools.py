"""Running Crosstown's tools from PATH, and printing Markdown tables."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any


def run(*command: object, stdin: bytes = b"") -> bytes:
    """The command's output. Its diagnostics are shown only if it fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr.decode()}")
    return done.stdout


def solve(problem: list[object], seconds: float, seed: int = 1) -> Any:
    """The JSON plan of the default pipeline, on one worker."""
    with tempfile.TemporaryDirectory() as folder:
        plan = Path(folder, "plan.json")
        run("vrp-run", "solve", *problem, "--time", seconds, "--workers", 1, "--seed", seed, "--output", plan)
        return json.loads(plan.read_text())


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: object) -> None:
    print()
    print_row(*titles)
    print_row("---", *["--:"] * (len(titles) - 1))
