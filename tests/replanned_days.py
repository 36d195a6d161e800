"""Plans random days, re-plans each several times while things go wrong, and checks the promises of
docs/replanning.md from the output files alone.

    replanned_days.py FIRST_SEED DAYS

It works in the current folder. Positions are kilometres, and every van drives one a minute.
"""

import csv
import json
import math
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

HOUR = 3600
SLACK = 2.1  # a CSV rounds to seconds, and a time within a second of the solver's own is taken for it
seen = Counter()


def clock(seconds):
    seconds = round(seconds)
    return f"{seconds // HOUR:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def write_sheet(path, rows):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def window_of(stop):
    return [HOUR * int(time.split(":")[0]) for time in (stop["window"] or "0:00-99:00").split("-")]


def calls_of(plan):
    """Each planned stop's step by id, with its vehicle, the step before it and the start of its trip."""
    calls = {}
    for route in plan["routes"]:
        steps = route["steps"]
        trip_start = steps[0].get("arrival")
        for before, step in zip([None, *steps], steps, strict=False):
            if step["type"] != "job":
                trip_start = step["departure"]
                continue
            assert step["id"] not in calls, f"{step['id']} is visited twice"
            calls[step["id"]] = {
                **step,
                "vehicle": route["vehicle"],
                "before": before,
                "trip_start": trip_start,
            }
    return calls


class Day:
    def __init__(self, seed):
        self.random = draw = random.Random(seed)
        self.windowed, self.goods = draw.choice([0, 0.5, 0.9]), draw.choice([0, 0.8, 1])
        self.service = draw.choice([0, 5, 20])
        self.stops, self.made = {}, 0
        for _ in range(draw.randint(8, 40)):
            self.add_stop()
        price = draw.choice([{}, {"cost_per_hour": 30}, {"overtime_cost_per_hour": 60}])
        shared = {
            "speed": 60,
            "capacity": draw.choice([12, 60]),
            "trips": draw.choice([1, 4]),
            "reload": 10,
            **price,
        }
        self.fleet = [
            {
                "id": f"van{i}",
                "x_km": 0,
                "y_km": 0,
                "shift": draw.choice(["08:00-17:00", "09:00-13:00"]),
                **shared,
            }
            for i in range(draw.randint(2, 5))
        ]

    def add_stop(self):
        draw = self.random
        self.made += 1
        opens = draw.randint(8, 14)
        self.stops[f"s{self.made}"] = {
            "id": f"s{self.made}",
            "x_km": draw.randint(-250, 250) / 10,
            "y_km": draw.randint(-250, 250) / 10,
            "demand": draw.randint(1, 4) * (draw.random() < self.goods),
            "service": self.service,
            "window": f"{opens}:00-{opens + draw.randint(1, 4)}:00" * (draw.random() < self.windowed),
            "status": "",
        }

    def solve(self, *options):
        write_sheet("stops.csv", list(self.stops.values()))
        write_sheet("fleet.csv", self.fleet)
        command = "vrp-run solve stops.csv --fleet fleet.csv --rounds 2 --quiet --checkpoint new.checkpoint"
        outputs = ["--output", "new.json", "--output", "new.csv"]
        done = subprocess.run(
            [*command.split(), *outputs, *options], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0 and "refused" not in done.stderr, done.stderr
        for extension in "json", "csv", "checkpoint":
            Path(f"new.{extension}").replace(f"plan.{extension}")
        return json.loads(Path("plan.json").read_text())

    def change_pace(self, plan, now):
        """Stretches or shrinks the rest of a route from some time on, in plan.json and plan.csv."""
        route = self.random.choice(plan["routes"])
        since = self.random.uniform(now - 2 * HOUR, now)
        factor = self.random.choice([0.6, 0.9, 1.2, 2])
        reloads = [step for step in route["steps"] if step["type"] == "reload"]
        if factor < 1 and reloads:  # a reload cannot be hurried
            factor = 1.1
        for step in route["steps"]:
            for key in "arrival", "departure":
                step[key] += max(step[key] - since, 0) * (factor - 1)
        Path("plan.json").write_text(json.dumps(plan))
        calls = calls_of(plan)
        with Path("plan.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            if row["vehicle"]:
                row.update(
                    {key: clock(calls[row["id"]][key]) for key in ("arrival", "departure", "trip_start")}
                )
        write_sheet("plan.csv", rows)
        seen["late" if factor > 1 else "early"] += 1
        return route["vehicle"]

    def mark(self, calls, now):
        """Marks a stop that is past as failed, and one that is still to come as done."""
        draw = self.random
        past = [
            key for key in self.stops if key in calls and now - HOUR < calls[key]["arrival"] < now - SLACK
        ]
        ahead = [key for key in self.stops if key not in calls or calls[key]["arrival"] > now + SLACK]
        for status, keys in ("FAILED", past), ("Done", ahead):
            keys = [key for key in keys if not self.stops[key]["status"]]
            if keys and draw.random() < 0.3:
                self.stops[draw.choice(keys)]["status"] = status

    def replan(self, plan, now):
        draw = self.random
        start = draw.choice(["plan.csv", "plan.json", "plan.checkpoint"])
        upset = set()
        if start != "plan.checkpoint" and plan["routes"] and draw.random() < 0.7:
            upset.add(self.change_pace(plan, now))
        old = calls_of(plan)
        if any(abs(call[key] - now) < 2 * SLACK for call in old.values() for key in ("arrival", "departure")):
            now += 7  # so that rounding cannot decide what has happened
        if len(self.fleet) > 1 and draw.random() < 0.3:
            self.fleet.pop(draw.randrange(len(self.fleet)))
        for key in draw.sample(sorted(self.stops), draw.choice([0, 0, 2])):
            upset.add(old.get(key, {}).get("vehicle"))
            del self.stops[key]
        for _ in range(draw.choice([0, 1, 5])):
            self.add_stop()
        self.mark(old, now)
        upset |= {old[key]["vehicle"] for key, stop in self.stops.items() if stop["status"] and key in old}
        plan = self.solve("--start", start, "--now", clock(now))
        self.check(old, plan, now, upset)
        for stop in self.stops.values():
            stop["status"] = "" if stop["status"] == "FAILED" else stop["status"]
        return plan

    def check(self, old, plan, now, upset):
        new, fleet = calls_of(plan), {van["id"] for van in self.fleet}
        assert sorted([*new, *(stop["id"] for stop in plan["unassigned"])]) == sorted(self.stops)
        hurried = {
            call["vehicle"]
            for key, call in old.items()
            if self.stops.get(key, {}).get("status") and call["departure"] > now
        }
        done_early = {
            call["vehicle"]
            for key, call in old.items()
            if self.stops.get(key, {}).get("status") == "Done" and call["arrival"] > now
        }
        for key, stop in self.stops.items():
            was, call = old.get(key), new.get(key)
            reached = was and was["arrival"] <= now
            waiting = reached and was["departure"] > now and window_of(stop)[0] > now
            if waiting and (was["vehicle"] not in fleet or was["vehicle"] in done_early):
                reached = False
                seen["left waiting"] += 1
            if stop["status"] == "Done" or (reached and not stop["status"]):
                assert call and call["arrival"] <= now + SLACK, f"{key} is no longer served"
                assert not was or call["vehicle"] == was["vehicle"], f"{key} is served again"
                if reached and was["vehicle"] not in hurried:
                    check_times_kept(key, was, call, now)
                seen["served by a former van" if call["vehicle"] not in fleet else "served"] += 1
                seen["done"] += not reached
                continue
            seen["failed"] += bool(stop["status"])
            aboard = was and stop["demand"] and was["vehicle"] in fleet and was["trip_start"] < now
            if aboard and was["vehicle"] not in upset:
                assert call, f"the goods of {key} are aboard, and it is left out"
                seen["aboard"] += 1
            if not call:
                continue
            assert call["vehicle"] in fleet, f"{key} goes to a van that has left the fleet"
            assert call["arrival"] >= now - SLACK, f"{key} is in the past"
            same_van = was and was["vehicle"] == call["vehicle"]
            if stop["demand"] and call["trip_start"] < now - SLACK:
                assert same_van and (aboard or was["vehicle"] in hurried), f"{key} was never loaded"
            elif aboard and was["vehicle"] not in upset:
                assert same_van, f"the goods of {key} are on another van"
            if call["before"]["departure"] < now - SLACK:
                assert same_van, f"{call['vehicle']} sets out for {key} in the past"
            else:
                check_drivable(stop, call)


def check_times_kept(key, was, call, now):
    assert abs(call["arrival"] - was["arrival"]) < SLACK, f"the arrival at {key} has changed"
    if was["departure"] <= now:
        assert abs(call["departure"] - was["departure"]) < SLACK, f"the departure from {key} has changed"
    else:
        assert call["departure"] > was["departure"] - SLACK, f"the van leaves {key} before it is free"


def check_drivable(stop, call):
    drive = 60 * math.dist(call["before"]["location"], call["location"])
    assert call["before"]["departure"] + drive < call["arrival"] + SLACK, (
        f"{stop['id']} cannot be reached in time"
    )
    opens, closes = window_of(stop)
    assert opens - SLACK < call["arrival"] + call["waiting_time"] < closes + SLACK, (
        f"{stop['id']} misses its window"
    )


def main():
    first, days = map(int, sys.argv[1:])
    for seed in range(first, first + days):
        day = Day(seed)
        try:
            plan = day.solve()
            for now in sorted(day.random.sample(range(8 * HOUR + 17, 16 * HOUR, 600), 3)):
                plan = day.replan(plan, now)
        except AssertionError as error:
            sys.exit(f"seed {seed}: {error}")
    print(*(f"{count} {what}" for what, count in sorted(seen.items()) if count), sep="\n")


if __name__ == "__main__":
    main()
