"""Plans random days, re-plans each several times while things go wrong, and checks the promises of
docs/replanning.md from the output files alone.

    replanned_days.py FIRST_SEED DAYS

It works in the current folder. Positions are kilometres, and every van drives one a minute.
Each seed is a plain day, and then one with a mix of pairs, groups, breaks, sites and dates.
"""

import csv
import json
import math
import random
import subprocess
import sys
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

HOUR = 3600
DAY = 24 * HOUR
FIRST_DATE = date(2031, 3, 3)
RULES = ["pairs", "rides", "groups", "lunch", "rests", "hubs", "tips", "dates"]
LUNCH, REST_AFTER = 1800, 1.5 * HOUR
SLACK = 2.1  # a CSV rounds to seconds, and a time within a second of the solver's own is taken for it
seen = Counter()


def clock(seconds):
    seconds = round(seconds)
    return f"{seconds // HOUR:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def date_of(day):
    return (FIRST_DATE + timedelta(days=day)).isoformat()


def write_sheet(path, rows):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def window_of(stop, midnight):
    return [midnight + HOUR * int(time.split(":")[0]) for time in (stop["window"] or "0:00-99:00").split("-")]


def key_of(step):
    return step["id"] + "^" * (step["type"] == "pickup")


def midnight_of(route):
    return (date.fromisoformat(route.get("date", date_of(0))) - FIRST_DATE).days * DAY


def van_of(route):
    return route["vehicle"], midnight_of(route)


def calls_of(plan):
    """Each planned stop's step by key, with its vehicle, the place before it and the start of its trip."""
    calls = {}
    for route in plan["routes"]:
        before, trip_start, paused = None, None, 0
        for step in route["steps"]:
            if step["type"] == "break":
                paused += step["service"]
                continue
            if step["type"] in ("job", "pickup", "delivery"):
                assert key_of(step) not in calls, f"{step['id']} is visited twice"
                calls[key_of(step)] = {
                    **step,
                    "van": van_of(route),
                    "before": before,
                    "paused": paused,
                    "trip_start": trip_start,
                }
            else:
                trip_start = step["departure"]
            before, paused = step, 0
    return calls


def steps_of(plan, *types):
    return {
        van_of(route): [step for step in route["steps"] if step["type"] in types] for route in plan["routes"]
    }


class Day:
    def __init__(self, seed, rules):
        self.random = draw = random.Random(seed)
        self.rules = rules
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
            **self.fleet_rules(),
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

    def fleet_rules(self):
        columns = {
            "lunch": {"break": LUNCH / 60, "break_window": "11:00-12:00"},
            "rests": {"break": LUNCH / 60, "break_after_driving": REST_AFTER / HOUR},
            "hubs": {"reload_at": "any"},
            "tips": {"reload_at": "east", "unload_last": "yes"},
        }
        return {key: value for rule in self.rules for key, value in columns.get(rule, {}).items()}

    def add_rules(self, stop):
        draw = self.random
        pair = "pairs" in self.rules and draw.random() < 0.6
        if "pairs" in self.rules:
            stop |= {key: draw.randint(-25, 25) if pair else "" for key in ("pickup_x", "pickup_y")}
            stop["max_ride"] = 90 if pair and "rides" in self.rules else ""
        if "groups" in self.rules:
            stop["one_of"] = draw.choice(["", "", "", "a", "b"]) * (self.made > 2)
        if "tips" in self.rules:
            stop["pickup"] = 0 if pair else draw.randint(0, 4)
        if "dates" in self.rules:  # the first two name the days, and are never cancelled
            stop["date"] = (
                date_of(self.made - 1) if self.made <= 2 else draw.choice(["", date_of(0), date_of(1)])
            )

    def tasks(self):
        """The stops by key. A pair's goods are not at the depot."""
        tasks = {}
        for key, stop in self.stops.items():
            pair = stop.get("pickup_x", "") != ""
            tasks[key] = {**stop, "demand": 0 if pair else stop["demand"], "pair": pair}
            if pair:
                tasks[key + "^"] = {**tasks[key], "window": ""}
        return tasks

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
        self.add_rules(self.stops[f"s{self.made}"])

    def solve(self, *options):
        write_sheet("stops.csv", list(self.stops.values()))
        write_sheet("fleet.csv", self.fleet)
        command = "vrp-run solve stops.csv --fleet fleet.csv --rounds 2 --quiet --checkpoint new.checkpoint"
        if {"hubs", "tips"} & {*self.rules}:
            Path("sites.csv").write_text("id,x_km,y_km,service\neast,15,0,5\nwest,-15,5,0\n")
            command += " --sites sites.csv"
        outputs = ["--output", "new.json", "--output", "new.csv"]
        done = subprocess.run(
            [*command.split(), *outputs, *options], capture_output=True, text=True, check=False
        )
        self.stranded = done.stderr.count("picked up and not delivered")
        assert done.returncode == 0 and "refused" not in done.stderr, done.stderr
        for extension in "json", "csv", "checkpoint":
            Path(f"new.{extension}").replace(f"plan.{extension}")
        return json.loads(Path("plan.json").read_text())

    def change_pace(self, plan, now):
        """Stretches or shrinks the rest of a route from some time on, in plan.json and plan.csv."""
        route = self.random.choice(plan["routes"])
        since = self.random.uniform(now - 2 * HOUR, now)
        factor = self.random.choice([0.6, 0.9, 1.2, 2])
        if factor < 1 and any(step["type"] in ("reload", "break") for step in route["steps"]):
            factor = 1.1  # those cannot be hurried
        if route["steps"][-1]["arrival"] > midnight_of(route) + 15 * HOUR and "dates" in self.rules:
            factor = min(factor, 1.1)
        since = max(since, midnight_of(route) + 8 * HOUR)
        for step in route["steps"]:
            step["waiting_time"] += step["arrival"]
            for key in "arrival", "waiting_time", "departure":
                step[key] += max(step[key] - since, 0) * (factor - 1)
            step["waiting_time"] -= step["arrival"]
        Path("plan.json").write_text(json.dumps(plan))
        copy_times_to_sheet(route)
        seen["late" if factor > 1 else "early"] += 1
        return van_of(route)

    def mark(self, calls, now):
        """Marks a stop that is past as failed, and one that is still to come as done."""
        draw = self.random
        past = [
            key for key in self.stops if key in calls and now - HOUR < calls[key]["arrival"] < now - SLACK
        ]
        ahead = [
            key
            for key in self.stops
            if key not in calls or now + SLACK < calls[key]["arrival"] < now + 12 * HOUR
        ]
        ahead = [key for key in ahead if not self.stops[key].get("one_of")]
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
        times = [
            step[key]
            for route in plan["routes"]
            for step in route["steps"]
            for key in ("arrival", "departure")
        ]
        while any(abs(time - now) < 2 * SLACK for time in times):
            now += 7  # so that rounding cannot decide what has happened
        if len(self.fleet) > 1 and draw.random() < 0.3:
            self.fleet.pop(draw.randrange(len(self.fleet)))
        for key in draw.sample(sorted(self.stops.keys() - {"s1", "s2"}), draw.choice([0, 0, 2])):
            upset.add(old.get(key, {}).get("van"))
            del self.stops[key]
        for _ in range(draw.choice([0, 1, 5])):
            self.add_stop()
        self.mark(old, now)
        upset |= {old[key]["van"] for key, stop in self.stops.items() if stop["status"] and key in old}
        moment = f"{date_of(now // DAY)} {clock(now % DAY)}" if "dates" in self.rules else clock(now)
        before, plan = plan, self.solve("--start", start, "--now", moment)
        self.check(old, plan, now, upset)
        self.check_routes(before, plan, now, upset)
        for stop in self.stops.values():
            stop["status"] = "" if stop["status"] == "FAILED" else stop["status"]
        return plan

    def lies_elsewhere(self, key, old, now):
        """Whether a parcel was picked up by a van that cannot deliver it."""
        pickup, delivery = old.get(key + "^"), old.get(key)
        if not pickup or pickup["arrival"] > now or self.stops[key]["status"] == "Done":
            return False
        gone = pickup["van"][0] not in {van["id"] for van in self.fleet}
        return (
            self.stops[key]["status"] == "FAILED"
            or (gone and delivery["departure"] > now)
            or self.is_done_early(pickup["van"], old, now)
        )

    def is_done_early(self, van, old, now):
        return any(
            call["van"] == van
            and call["arrival"] > now
            and self.stops.get(call["id"], {}).get("status") == "Done"
            for call in old.values()
        )

    def check_requests(self, plan, new):
        listed = [*new, *map(key_of, plan["unassigned"])]
        tasks = self.tasks()
        assert len(listed) == len(set(listed)) and {key for key in tasks if not tasks[key].get("one_of")} <= {
            *listed
        }
        groups = Counter(
            tasks[key]["one_of"] for key in new if tasks[key].get("one_of") and key in self.stops
        )
        assert all(count == 1 for count in groups.values()), "two options of a group are served"
        for key in self.stops:
            pickup, delivery = new.get(key + "^"), new.get(key)
            if tasks[key]["pair"] and (pickup or delivery):
                assert pickup and delivery and pickup["van"] == delivery["van"], f"{key} is parted"
                assert pickup["departure"] < delivery["arrival"] + SLACK, f"{key} is delivered first"

    def check(self, old, plan, now, upset):
        new, fleet = calls_of(plan), {van["id"] for van in self.fleet}
        self.check_requests(plan, new)
        hurried = {
            call["van"]
            for call in old.values()
            if self.stops.get(call["id"], {}).get("status") and call["departure"] > now
        }
        for key, stop in self.tasks().items():
            was, call = old.get(key), new.get(key)
            if self.stranded and self.lies_elsewhere(stop["id"], old, now):
                seen["stranded"] += 1
                continue
            status = "" if key not in self.stops and stop["status"] == "FAILED" else stop["status"]
            reached = was and was["arrival"] <= now
            waiting = reached and was["departure"] > now and window_of(stop, was["van"][1])[0] > now
            if waiting and (was["van"][0] not in fleet or self.is_done_early(was["van"], old, now)):
                reached = False
                seen["left waiting"] += 1
            if status == "Done" or (reached and not status):
                assert call and call["arrival"] <= now + SLACK, f"{key} is no longer served"
                assert not was or call["van"] == was["van"], f"{key} is served again"
                if reached and was["van"] not in hurried:
                    check_times_kept(key, was, call, now)
                seen["served by a former van" if call["van"][0] not in fleet else "served"] += 1
                seen["done"] += not reached
                seen["option served"] += bool(stop.get("one_of"))
                continue
            seen["failed"] += bool(status)
            same_van = was and call and was["van"] == call["van"]
            pickup = old.get(key + "^")
            parcel = pickup and pickup["arrival"] <= now and pickup["van"][0] in fleet
            if parcel:
                assert same_van, f"the parcel {key} is aboard, and is not delivered"
                seen["parcel"] += 1
            aboard = was and stop["demand"] and was["van"][0] in fleet and was["trip_start"] < now
            kept = aboard and was["van"] not in upset and not stop.get("one_of")
            if kept:
                assert same_van, f"the goods of {key} are aboard, and it is left out or on another van"
                seen["aboard"] += 1
            if not call:
                continue
            assert call["van"][0] in fleet, f"{key} goes to a van that has left the fleet"
            assert call["arrival"] >= now - SLACK, f"{key} is in the past"
            if stop["demand"] and call["trip_start"] < now - SLACK:
                assert same_van and (aboard or was["van"] in hurried), f"{key} was never loaded"
            seen["pair joins a trip"] += call["type"] == "pickup" and not was and call["trip_start"] < now
            if call["before"]["departure"] < now - SLACK:
                assert same_van, f"{call['van']} sets out for {key} in the past"
            else:
                check_drivable(
                    stop,
                    call,
                    may_be_late=parcel or key + "^" in new and new[key + "^"]["before"]["departure"] < now,
                )

    def check_routes(self, before, plan, now, upset):
        """Breaks and sites, for the vans whose past the new input leaves whole."""
        fleet = {van["id"] for van in self.fleet}
        cut = {
            call["van"]
            for call in calls_of(before).values()
            if self.stops.get(call["id"], {"status": "gone"})["status"] or self.stranded
        }
        old = steps_of(before, "break", "reload", "unload")
        for van, steps in steps_of(plan, "break", "reload", "unload").items():
            breaks = [step for step in steps if step["type"] == "break"]
            assert "rests" in self.rules or len(breaks) <= 1, f"{van} has lunch twice"
            if van[0] not in fleet or van in cut:
                continue
            was, past = (
                [
                    step
                    for step in own
                    if step["arrival"] + step["waiting_time"] < now - SLACK
                    and step["type"] == "break"
                    or step["arrival"] < now - SLACK
                    and "site" in step
                ]
                for own in (old.get(van, []), steps)
            )
            assert [step.get("site") for step in was] == [step.get("site") for step in past], (
                f"{van} has another past"
            )
            for one, other in zip(was, past, strict=True):
                key = "departure" if one["type"] == "break" else "arrival"
                assert abs(one[key] - other[key]) < 2 * SLACK, f"a {one['type']} of {van} has moved"
                seen["break" if one["type"] == "break" else "site"] += 1
        for route in plan["routes"]:
            if "rests" in self.rules and route["vehicle"] in fleet and van_of(route) not in upset:
                check_rests(route, now)


def check_rests(route, now):
    """The driving since the last break counts, also that before now."""
    rested = 0
    for before, step in zip(route["steps"], route["steps"][1:], strict=False):
        if before["departure"] > now and step["duration"] > before["duration"] and before["type"] != "break":
            assert step["duration"] - rested < REST_AFTER + 2 * SLACK, f"{route['vehicle']} drives too long"
        if step["type"] == "break" and step["service"] > LUNCH - SLACK:
            rested = step["duration"]


def copy_times_to_sheet(route):
    with Path("plan.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    own = [row for row in rows if row["vehicle"] and van_of(row) == van_of(route)]
    listed = ("job", "pickup", "delivery", *(("break", "reload", "unload") if "type" in rows[0] else ()))
    midnight, trip_start = midnight_of(route), 0
    for step in route["steps"]:
        trip_start = step["departure"] if step["type"] in ("start", "reload") else trip_start
        if step["type"] in listed:
            times = {"arrival": step["arrival"], "departure": step["departure"], "trip_start": trip_start}
            own.pop(0).update(
                {key: clock(time - midnight) for key, time in times.items()},
                wait=f"{step['waiting_time'] / 60:.2f}",
            )
    write_sheet("plan.csv", rows)


def check_times_kept(key, was, call, now):
    assert abs(call["arrival"] - was["arrival"]) < SLACK, f"the arrival at {key} has changed"
    if was["departure"] <= now:
        assert abs(call["departure"] - was["departure"]) < SLACK, f"the departure from {key} has changed"
    else:
        assert call["departure"] > was["departure"] - SLACK, f"the van leaves {key} before it is free"


def check_drivable(stop, call, may_be_late):
    drive = 60 * math.dist(call["before"]["location"], call["location"])
    assert call["before"]["departure"] + drive + call["paused"] < call["arrival"] + SLACK, (
        f"{stop['id']} cannot be reached in time"
    )
    opens, closes = window_of(stop, call["van"][1])
    closes = math.inf if may_be_late else closes
    assert stop.get("date", "") in ("", date_of(call["van"][1] // DAY)), f"{stop['id']} is on another day"
    assert opens - SLACK < call["arrival"] + call["waiting_time"] < closes + SLACK, (
        f"{stop['id']} misses its window"
    )


def main():
    first, days = map(int, sys.argv[1:])
    for seed in range(first, first + days):
        draw = random.Random(-seed)
        for rules in [], [rule for rule in RULES if draw.random() < 0.45]:
            day = Day(seed, rules)
            moments = [
                midnight + time
                for midnight in ([0, DAY] if "dates" in rules else [0])
                for time in range(8 * HOUR + 17, 16 * HOUR, 600)
            ]
            try:
                plan = day.solve()
                for now in sorted(day.random.sample(moments, 3)):
                    plan = day.replan(plan, now)
            except AssertionError as error:
                sys.exit(f"seed {seed} {rules}: {error}")
    print(*(f"{count} {what}" for what, count in sorted(seen.items()) if count), sep="\n")


if __name__ == "__main__":
    main()
