"""Generated days, against VROOM in a tenth of its time, and against OR-Tools in 5 s to its 60 s.

The problems and the peers' plans are kept in the folder, so a second run repeats only Crosstown's side.
"""

import argparse
import csv
import json
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import peers
from tools import print_header, print_row, run, solve

VROOM_DAYS = [
    (stops, rules, seed)
    for stops in (200, 1000)
    for seed, rules in enumerate(("windows", "vroom", "vroom"), 1)
]
SOFT_DAYS = [(1000, "soft,overtime", 1), (1000, "soft,overtime", 2), (1000, "soft,overtime,fleet", 3)]


def make_vroom_day(path: Path, recipe: list[object]) -> None:
    """VROOM needs matrices where it has no routing server."""
    run("vrp-gen", *recipe, "--output", path)
    day = json.loads(path.read_text())
    places: dict[tuple[float, ...], int] = {}
    for item in day["vehicles"] + day["jobs"]:
        for key in sorted(item.keys() & {"start", "end", "location"}):
            item[f"{key}_index"] = places.setdefault(tuple(item[key]), len(places))
    for vehicle in day["vehicles"]:
        vehicle["costs"]["per_hour"] = 2100
    metres = peers.road_metres(list(places))
    tables = {"distances": metres, "durations": metres * 3.6 / 40}
    day["matrices"] = {"car": {key: np.rint(table).astype(int).tolist() for key, table in tables.items()}}
    path.write_text(json.dumps(day, separators=(",", ":")))


def solve_with_vroom(problem: Path, plan: Path, limit: float | None) -> None:
    import vroom

    start, timeout = time.process_time(), timedelta(seconds=limit) if limit else None
    solution = vroom.Input.from_json(problem).solve(exploration_level=5, nb_threads=1, timeout=timeout)
    seconds = time.process_time() - start
    plan.write_text(json.dumps(solution.to_dict() | {"seconds": seconds}))


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def make_soft_day(stops: Path, fleet: Path, recipe: list[object]) -> None:
    """Eight hours become a fixed shift: OR-Tools would add the two kinds of overtime, not take the larger."""
    run("vrp-gen", *recipe, "--output", stops, "--fleet", fleet)
    rows = [row | {"shift_end": "14:30", "max_hours": ""} for row in read_rows(fleet)]
    fleet.write_text("".join(",".join(row) + "\n" for row in [rows[0], *(row.values() for row in rows)]))


def clock(text: str) -> int:
    return int(text[:2]) * 3600 + int(text[3:]) * 60


def ortools_day(stops: list[dict[str, str]], vehicles: list[dict[str, str]], hard: bool) -> peers.Routes:
    """Costs are in 36,000ths, which makes every rate per second whole. Driving times are rounded up."""
    unit, two_days = 36000, 2 * 86400
    metres = peers.road_metres([(row["lon"], row["lat"]) for row in vehicles[:1] + stops])
    service = np.array([[0]] + [[60 * int(stop["service"])] for stop in stops])
    manager, model = peers.ortools_model(len(metres), len(vehicles))
    costs, times = {}, {}
    for name, row in {row["id"]: row for row in vehicles}.items():
        cost = np.rint(metres * float(row["cost_per_km"]) * unit / 1000)
        costs[name] = model.RegisterTransitMatrix(cost.astype(int).tolist())
        times[name] = model.RegisterTransitMatrix(
            (np.ceil(metres * 3.6 / float(row["speed"])) + service).astype(int).tolist()
        )
    demands = model.RegisterUnaryTransitVector([0] + [int(stop["demand_kg"]) for stop in stops])
    model.AddDimensionWithVehicleCapacity(
        demands, 0, [int(row["capacity_kg"]) for row in vehicles], True, "load"
    )
    model.AddDimensionWithVehicleTransits(
        [times[row["id"]] for row in vehicles], two_days, two_days, False, "time"
    )
    timeline = model.GetDimensionOrDie("time")
    for vehicle, row in enumerate(vehicles):
        model.SetArcCostEvaluatorOfVehicle(costs[row["id"]], vehicle)
        model.SetFixedCostOfVehicle(int(row["fixed_cost"] or 0) * unit, vehicle)
        timeline.CumulVar(model.Start(vehicle)).SetValue(clock(row["shift_start"]))
        rate = int(row["overtime_cost_per_hour"]) * unit // 3600
        timeline.CumulVar(model.End(vehicle)).SetMax(clock(row["shift_end"]) if hard else two_days)
        timeline.SetCumulVarSoftUpperBound(model.End(vehicle), clock(row["shift_end"]), rate)
    for place, stop in enumerate(stops, 1):
        index = manager.NodeToIndex(place)
        if stop["window_start"]:
            close, rate = clock(stop["window_end"]), int(stop["late_cost_per_hour"] or 0) * unit // 3600
            timeline.CumulVar(index).SetRange(
                clock(stop["window_start"]), two_days if rate and not hard else close
            )
            timeline.SetCumulVarSoftUpperBound(index, close, rate)
    return peers.ortools_search(manager, model, 60)


def solve_with_ortools(stops_path: Path, fleet_path: Path, plan: Path, hard: bool) -> None:
    stops = read_rows(stops_path)
    vehicles = [
        row | {"name": row["id"] if row["count"] == "1" else f"{row['id']}-{number + 1}"}
        for row in read_rows(fleet_path)
        for number in range(int(row["count"]))
    ]
    routes = [
        {"vehicle": row["name"], "steps": [{"type": "job", "id": stops[place - 1]["id"]} for place in route]}
        for row, route in zip(vehicles, ortools_day(stops, vehicles, hard), strict=True)
    ]
    plan.write_text(json.dumps({"routes": [route for route in routes if route["steps"]]}))


def evaluate(problem: list[object], plan: Path) -> Any:
    """A peer's plan, priced and checked by Crosstown's evaluator."""
    priced = plan.with_suffix(".priced.json")
    run("vrp-export", "--output", priced, stdin=run("vrp-import", *problem, "--start", plan))
    return json.loads(priced.read_text())


def compare(name: str, problem: list[object], theirs: Any, their_seconds: float, seconds: float) -> None:
    ours = solve(problem, seconds)
    their_cost, cost = theirs["summary"]["cost"], ours["summary"]["cost"]
    print_row(
        name,
        *(f"{their_seconds:.1f}", f"{their_cost:,.0f}", len(theirs["unassigned"])),
        *(f"{seconds:.2f}", f"{cost:,.0f}", len(ours["unassigned"])),
        f"{100 * (cost / their_cost - 1):+.1f}%",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers-only", action="store_true", help="only fill the folder")
    parser.add_argument("--only", default="*", help="a pattern for the days' file names, such as '200-*'")
    parser.add_argument("--vroom-seconds", type=float, help="cuts VROOM's search short")
    parser.add_argument("--hard", action="store_true", help="forbids OR-Tools lateness and overtime")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for peer, days in ("VROOM", VROOM_DAYS), ("OR-Tools", SOFT_DAYS):
        print_header(
            "Stops, rules, seed",
            f"{peer}: s",
            "Cost",
            "Left out",
            "Crosstown: s",
            "Cost",
            "Left out",
            "Change",
        )
        for stops, rules, seed in days:
            recipe: list[object] = ["--stops", stops, "--rules", rules, "--seed", seed]
            stem = arguments.folder / f"{stops}-{rules.replace(',', '-')}-{seed}"
            if not stem.match(arguments.only):
                continue
            day, table, fleet, plan = (
                stem.with_suffix(end) for end in (".json", ".csv", ".fleet.csv", ".peer.json")
            )
            if not plan.exists() and peer == "VROOM":
                make_vroom_day(day, recipe)
                solve_with_vroom(day, plan, arguments.vroom_seconds)
            elif not plan.exists():
                make_soft_day(table, fleet, recipe)
                solve_with_ortools(table, fleet, plan, arguments.hard)
            if arguments.peers_only:
                continue
            name = f"{stops:,}, {rules}, {seed}"
            if peer == "VROOM":
                theirs = json.loads(plan.read_text())
                compare(name, [day], theirs, theirs["seconds"], theirs["seconds"] / 10)
            else:
                problem: list[object] = [table, "--fleet", fleet]
                compare(name, problem, evaluate(problem, plan), 60, 5)


if __name__ == "__main__":
    main()
