"""The tables of Kim, Park and Park (2023), for the methods of neuro-cross, solve and OR-Tools.

Runs the named methods, keeps their makespans in FOLDER, and prints all that FOLDER holds.
"""

import argparse
import json
import math
import statistics
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from tools import print_header, print_row, run, solve


class Cell(NamedTuple):
    recipe: str
    stops: int
    depots: int
    vehicles: int

    def name(self) -> str:
        return f"{self.recipe}-{self.stops}-{self.vehicles}"

    def problem(self, seed: int) -> bytes:
        options = [f"--{name}={value}" for name, value in self._asdict().items() if value]
        return run("vrp-gen", *options, f"--seed={seed}")


CELLS = [
    *(Cell("fmdvrp", 50, 6, vehicles) for vehicles in (3, 5, 7)),
    *(Cell("fmdvrp", 100, 8, vehicles) for vehicles in (5, 7, 10)),
    *(Cell("mtsp", 50, 0, vehicles) for vehicles in (5, 7, 10)),
    *(Cell("mtsp", 100, 0, vehicles) for vehicles in (5, 10, 15)),
    *(Cell("mtsp", 200, 0, vehicles) for vehicles in (10, 15, 20)),
    *(Cell("minmax-cvrp", stops, 0, 3) for stops in (20, 30)),
]
TITLES = {
    "greedy": "Greedy",
    "greedy-tsp": "Greedy + TSP",
    "exact": "CE",
    "learned": "NCE",
    "solve": "`solve`",
}
INSTANCES, SOLVE_SECONDS = 100, 0.2
ORTOOLS_INSTANCES, ORTOOLS_SECONDS = 10, 10


def ortools_makespan(cell: Cell, problem: Any) -> float:
    """A global span cost. Its nodes are the stops, spare reloads, each vehicle's start, and one end."""
    from ortools.constraint_solver import pywrapcp
    from peers import ortools_search

    points = list(zip(problem["places"]["x"]["f64"], problem["places"]["y"]["f64"], strict=True))
    depots, stops = points[: -cell.stops], points[-cell.stops :]
    demands = [int(demand) for demand in problem["deliveries"]["f64"]]
    capacity = int(problem["types"]["capacity"]["f64"][0]) if demands else 1
    reloads = math.ceil(sum(demands) / capacity)
    types = problem["vehicles"].get("type", {"i32": [0] * cell.vehicles})["i32"]
    nodes = stops + depots[:1] * reloads + [depots[kind] for kind in types]
    lengths = [[math.dist(a, b) for b in nodes] + [min(math.dist(a, d) for d in depots)] for a in nodes]
    end = len(nodes)
    starts = list(range(end - cell.vehicles, end))

    manager = pywrapcp.RoutingIndexManager(end + 1, cell.vehicles, starts, [end] * cell.vehicles)
    model = pywrapcp.RoutingModel(manager)
    whole = [[round(1e5 * length) for length in row] for row in lengths]
    transit = model.RegisterTransitMatrix([*whole, [0] * (end + 1)])
    model.SetArcCostEvaluatorOfAllVehicles(transit)
    model.AddDimension(transit, 0, 10**9, True, "length")
    model.GetDimensionOrDie("length").SetGlobalSpanCostCoefficient(100)
    if demands:
        loads = model.RegisterUnaryTransitVector(demands + [-capacity] * reloads + [0] * (cell.vehicles + 1))
        model.AddDimension(loads, capacity, capacity, True, "load")
        for node in range(cell.stops + reloads):
            # Insertion can open a trip only if stops may wait for it.
            model.AddDisjunction([manager.NodeToIndex(node)], 10**10 if node < cell.stops else 0)
    routes = ortools_search(manager, model, ORTOOLS_SECONDS)
    assert set(range(cell.stops)) <= {node for route in routes for node in route}
    return max(
        sum(lengths[a][b] for a, b in zip([start, *route], [*route, end], strict=True))
        for start, route in zip(starts, routes, strict=True)
    )


def makespan(method: str, cell: Cell, seed: int) -> float:
    problem = cell.problem(seed)
    if method == "ortools":
        return ortools_makespan(cell, json.loads(run("vrp-dump", stdin=problem).splitlines()[0]))
    with tempfile.TemporaryDirectory() as folder:
        path, output = Path(folder, "problem"), Path(folder, "plan.json")
        path.write_bytes(problem)
        if method == "solve":
            plan = solve([path], SOLVE_SECONDS)
        else:
            run("vrp-run", "neuro-cross", path, "--method", method, "--rounds", 100000, "--output", output)
            plan = json.loads(output.read_text())
    assert not plan["unassigned"]
    return float(plan["summary"]["makespan"])


def results_file(folder: Path, method: str, cell: Cell) -> Path:
    return folder / f"{method}-{cell.name()}.json"


def results(folder: Path, method: str, cell: Cell) -> list[float]:
    path = results_file(folder, method, cell)
    return json.loads(path.read_text()) if path.exists() else []


def mean_and_error(values: list[float], digits: int = 3) -> str:
    if len(values) < 2:
        return ""
    error = statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.mean(values):.{digits}f} ± {error:.{digits}f}"


def gaps_to_exact(folder: Path, method: str, cell: Cell) -> list[float]:
    """Per cent, on the instances that both have solved."""
    pairs = zip(results(folder, method, cell), results(folder, "exact", cell), strict=False)
    return [100 * (found / exact - 1) for found, exact in pairs]


def print_tables(folder: Path) -> None:
    for recipe in dict.fromkeys(cell.recipe for cell in CELLS):
        print_header(f"{recipe}: stops, vehicles", *TITLES.values(), "NCE to CE, %", "`solve` to CE, %")
        for cell in (cell for cell in CELLS if cell.recipe == recipe):
            means = [mean_and_error(results(folder, method, cell)) for method in TITLES]
            gaps = [mean_and_error(gaps_to_exact(folder, method, cell), 2) for method in ("learned", "solve")]
            print_row(f"{cell.stops}, {cell.vehicles}", *means, *gaps)
    all_gaps = [gap for cell in CELLS for gap in gaps_to_exact(folder, "learned", cell)]
    print("\nNCE to CE in all cells, %:", mean_and_error(all_gaps, 2))
    print_header("Recipe, stops, vehicles", "OR-Tools", "CE", "NCE", "`solve`")
    for cell in (cell for cell in CELLS if results(folder, "ortools", cell)):
        same = [
            results(folder, method, cell)[:ORTOOLS_INSTANCES]
            for method in ("ortools", "exact", "learned", "solve")
        ]
        print_row(f"{cell.recipe}, {cell.stops}, {cell.vehicles}", *map(mean_and_error, same))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", action="append", default=[], choices=[*TITLES, "ortools"])
    parser.add_argument(
        "--cell", action="append", choices=[cell.name() for cell in CELLS], help="run only these"
    )
    parser.add_argument("--instances", type=int, help="a cell (default: 100, and 10 for OR-Tools)")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for method in options.method:
        count = options.instances or (ORTOOLS_INSTANCES if method == "ortools" else INSTANCES)
        for cell in (cell for cell in CELLS if not options.cell or cell.name() in options.cell):
            makespans = [makespan(method, cell, seed) for seed in range(1, count + 1)]
            results_file(options.folder, method, cell).write_text(json.dumps(makespans))
    print_tables(options.folder)


if __name__ == "__main__":
    main()
