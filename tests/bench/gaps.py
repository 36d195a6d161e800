"""Gap against time for Crosstown and its peers, on a folder of CVRPLIB instances.

Each NAME.vrp needs a NAME.sol with the best-known `Cost`. Distances are rounded to whole numbers. Every
solver's routes are checked and priced here, and a plan that is not whole and valid has no gap.
"""

import argparse
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import vrplib
from peers import CVRP_PEERS, Cvrp, Routes
from tools import print_header, print_row, solve


def crosstown_cvrp(problem: Cvrp, seconds: float) -> Routes:
    plan = solve([problem.path, "--rounding", "nint"], seconds)
    return [
        [int(step["id"]) - 1 for step in route["steps"] if step["type"] == "job"] for route in plan["routes"]
    ]


SOLVERS = {"crosstown": crosstown_cvrp} | CVRP_PEERS


def read(path: Path) -> tuple[Cvrp, float]:
    data = vrplib.read_instance(path)
    distances = np.floor(data["edge_weight"] + 0.5).astype(int)
    problem = Cvrp(path, data["node_coord"], distances, data["demand"], data["capacity"])
    return problem, vrplib.read_solution(path.with_suffix(".sol"))["cost"]


def cost(problem: Cvrp, routes: Routes) -> float:
    whole = sorted(place for route in routes for place in route) == list(range(1, len(problem.demands)))
    if not whole or any(problem.demands[route].sum() > problem.capacity for route in routes):
        return np.nan
    return sum(problem.distances[[0, *route], [*route, 0]].sum() for route in routes if route)


def race(solver: str, problem: Cvrp, best: float, seconds: float) -> tuple[float, float]:
    """The time that it really took, and its gap in percent."""
    start = time.perf_counter()
    routes = SOLVERS[solver](problem, seconds)
    return time.perf_counter() - start, 100 * (cost(problem, routes) / best - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, nargs="+", default=[1, 5, 25], help="the time limits")
    parser.add_argument("--solvers", nargs="+", choices=SOLVERS, default=list(SOLVERS))
    parser.add_argument("--plot", type=Path, default=Path("gaps.svg"))
    arguments = parser.parse_args()
    instances = [read(path) for path in sorted(arguments.folder.glob("*.vrp"))]
    if not instances:
        parser.error(f"{arguments.folder} has no .vrp file")

    print_header("Mean gap (time taken)", *(f"{seconds:g} s" for seconds in arguments.seconds))
    for solver in arguments.solvers:
        runs = [[race(solver, *instance, seconds) for instance in instances] for seconds in arguments.seconds]
        means = np.mean(runs, axis=1)
        print_row(solver, *(f"{gap:.2f}% ({taken:.1f} s)" for taken, gap in means))
        plt.semilogx(*means.T, marker="o", label=solver)
    plt.xlabel("seconds on one core")
    plt.ylabel("mean gap to the best-known plan (%)")
    plt.legend()
    plt.savefig(arguments.plot)


if __name__ == "__main__":
    main()
