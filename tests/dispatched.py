#!/usr/bin/env python3
"""Checks a sample business's plan.csv against its sheets, as a driver would: dispatched.py FOLDER PLAN.

It shares no code with the product, and knows only the columns and spellings that the samples use.
"""

import csv
import itertools
import sys
from pathlib import Path

Row = dict[str, str]
SECOND = 1 / 60 + 1e-9  # times are in minutes, and the plan rounds them to seconds


def read(path: Path) -> list[Row]:
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def minutes(clock: str) -> float:
    return sum(int(part) * unit for part, unit in zip(clock.split(":"), (60, 1, 1 / 60), strict=False))


def is_within(time: float, cell: str) -> bool:
    ranges = [text.replace("before ", "00:00-").split("-") for text in cell.split("; ")]
    return not cell or any(minutes(ends[0]) - SECOND <= time <= minutes(ends[-1]) + SECOND for ends in ranges)


def start_of(row: Row) -> float:
    return minutes(row["arrival"]) + float(row["wait"])


def cell(row: Row, *names: str) -> str:
    return next((row[name] for name in names if row.get(name)), "")


def check_stop(row: Row, stop: Row, vehicle: Row) -> None:
    pickup = row["type"] == "pickup"
    assert is_within(
        start_of(row), stop["pickup_window"] if pickup else cell(stop, "window", "slot", "appointment")
    )
    assert float(row["lat"]) == float(stop["pickup_lat" if pickup else "lat"])
    assert (
        minutes(row["departure"]) - start_of(row)
        >= float(stop["pickup_service" if pickup else "service"]) - SECOND
    )
    assert cell(stop, "date") in ("", row.get("date"))
    assert cell(stop, "vehicle") in ("", row["vehicle"])
    assert set(cell(stop, "skills").split()) <= set(cell(vehicle, "skills").split())


def check_loads(rows: list[Row], stops: dict[str, Row], vehicle: Row) -> None:
    for _, trip in itertools.groupby(rows, lambda row: row["trip"]):
        served = [(row["type"], stops[row["id"]]) for row in trip if row["order"]]
        load = sum(float(cell(stop, "crates", "weight_kg") or 0) for kind, stop in served if kind == "job")
        for kind, stop in served:
            assert load <= float(cell(vehicle, "max_crates", "capacity_kg") or "inf")
            load += float(cell(stop, "crates", "weight_kg") or 0) * (1 if kind == "pickup" else -1)
            load += float(cell(stop, "pickup_kg") or 0)
        assert 0 <= load <= float(cell(vehicle, "max_crates", "capacity_kg") or "inf")
    assert int(rows[-1]["trip"]) <= int(cell(vehicle, "trips") or 1)


def check_pairs(rows: list[Row], stops: dict[str, Row]) -> None:
    aboard = {}
    for row in rows:
        if row["type"] == "pickup":
            aboard[row["id"]] = minutes(row["departure"])
        elif row["type"] == "delivery":
            assert (
                start_of(row) - aboard.pop(row["id"]) <= float(stops[row["id"]]["max_ride"] or "inf") + SECOND
            )
    assert not aboard


def check_breaks(rows: list[Row], vehicle: Row) -> None:
    breaks = [row for row in rows if row["type"] == "break"]
    assert all(
        abs(minutes(row["departure"]) - start_of(row) - float(vehicle["break"])) <= SECOND for row in breaks
    )
    if window := cell(vehicle, "break_window"):
        opens, closes = map(minutes, window.split("-"))
        assert all(is_within(start_of(row), window) for row in breaks)
        assert breaks or minutes(rows[0]["trip_start"]) >= opens or minutes(rows[-1]["departure"]) <= closes
    worked, since = 0.0, minutes(rows[0]["trip_start"])
    for row in rows:
        worked += minutes(row["arrival" if row["type"] == "break" else "departure"]) - since
        worked -= 0 if row["type"] == "break" else float(row["wait"])
        assert worked <= 60 * float(cell(vehicle, "break_after_work") or "inf") + 1
        worked, since = 0 if row["type"] == "break" else worked, minutes(row["departure"])


def check_route(rows: list[Row], stops: dict[str, Row], sites: dict[str, Row], vehicle: Row) -> None:
    assert vehicle.get("available") != "no"
    assert is_within(minutes(rows[0]["trip_start"]), vehicle["shift"])
    assert is_within(minutes(rows[-1]["departure"]), vehicle["shift"])
    assert all(one["departure"] <= other["arrival"] for one, other in itertools.pairwise(rows))
    for row in rows:
        if row["order"]:
            check_stop(row, stops[row["id"]], vehicle)
        elif sites and row["type"] != "break":
            assert is_within(start_of(row), sites[row["id"]]["window"])
    assert (
        not cell(vehicle, "unload_last")
        or [row for row in rows if row["type"] != "break"][-1]["type"] == "unload"
    )
    check_loads(rows, stops, vehicle)
    check_pairs(rows, stops)
    check_breaks(rows, vehicle)


def main(folder: Path, path: Path) -> None:
    stops = {row["id"]: row for row in read(folder / "stops.csv")}
    sites = {row["id"]: row for row in read(folder / "sites.csv")}
    fleet = {(row["id"], cell(row, "date")): row for row in read(folder / "fleet.csv")}
    plan = read(path)
    assert all(row["vehicle"] for row in plan), "a stop is left out"
    served = [cell(stops[row["id"]], "one_of", "id") for row in plan if row["type"] in ("job", "delivery")]
    assert sorted(served) == sorted({cell(stop, "one_of", "id") for stop in stops.values()})
    for (name, date), rows in itertools.groupby(
        plan, lambda row: (row["vehicle"].split("-")[0], cell(row, "date"))
    ):
        for _, own in itertools.groupby(rows, lambda row: row["vehicle"]):
            check_route(list(own), stops, sites, fleet.get((name, date)) or fleet[name, ""])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
