"""Other solvers, each on one thread. A peer is imported when it is used, so only that one is needed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Routes = list[list[int]]  # per vehicle, the places that it visits


@dataclass
class Cvrp:
    """Place 0 is the depot."""

    path: Path
    points: Any
    distances: Any
    demands: Any
    capacity: int

    def ample_fleet(self) -> int:
        return int(1.3 * self.demands.sum() / self.capacity) + 3


def pyvrp_cvrp(problem: Cvrp, seconds: float) -> Routes:
    import pyvrp

    data = pyvrp.read(problem.path, round_func="round")
    best = pyvrp.solve(data, stop=pyvrp.stop.MaxRuntime(seconds), seed=1, display=False).best
    return [[visit.idx + 1 for visit in route if visit.is_client()] for route in best.routes()]


def hygese_cvrp(problem: Cvrp, seconds: float) -> Routes:
    import hygese

    solver = hygese.Solver(hygese.AlgorithmParameters(timeLimit=seconds, seed=1), verbose=False)
    data = {
        "x_coordinates": problem.points[:, 0],
        "y_coordinates": problem.points[:, 1],
        "distance_matrix": problem.distances,
        "demands": problem.demands,
        "vehicle_capacity": problem.capacity,
    }
    return solver.solve_cvrp(data).routes


def pyvroom_cvrp(problem: Cvrp, seconds: float) -> Routes:
    import datetime

    import vroom

    model = vroom.Input()
    model.set_durations_matrix("car", problem.distances.tolist())
    for vehicle in range(problem.ample_fleet()):
        model.add_vehicle(vroom.Vehicle(vehicle, start=0, end=0, capacity=[problem.capacity]))
    for place in range(1, len(problem.demands)):
        model.add_job(vroom.Job(place, location=place, delivery=[int(problem.demands[place])]))
    steps = model.solve(exploration_level=5, nb_threads=1, timeout=datetime.timedelta(seconds=seconds)).routes
    return [list(jobs["id"]) for _, jobs in steps[steps["type"] == "job"].groupby("vehicle_id")]


def ortools_model(places: int, vehicles: int) -> tuple[Any, Any]:
    """Routes from and to place 0, that leave a stop out only if they must."""
    from ortools.constraint_solver import pywrapcp

    manager = pywrapcp.RoutingIndexManager(places, vehicles, 0)
    model = pywrapcp.RoutingModel(manager)
    for place in range(1, places):
        model.AddDisjunction([manager.NodeToIndex(place)], 10**10)
    return manager, model


def ortools_search(manager: Any, model: Any, seconds: float) -> Routes:
    """Guided local search, as OR-Tools' guide advises, for `seconds` of CPU time."""
    from ortools.constraint_solver import pywrapcp
    from ortools.constraint_solver import routing_enums_pb2 as enums

    parameters = pywrapcp.DefaultRoutingSearchParameters()
    parameters.first_solution_strategy = enums.FirstSolutionStrategy.PARALLEL_CHEAPEST_INSERTION
    parameters.local_search_metaheuristic = enums.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    deadline = time.process_time() + seconds
    model.AddAtSolutionCallback(lambda: time.process_time() > deadline and model.CancelSearch())
    solution = model.SolveWithParameters(parameters)
    routes: Routes = [[] for _ in range(model.vehicles())]
    for vehicle, route in enumerate(routes):
        index = model.Start(vehicle)
        while not model.IsEnd(index := solution.Value(model.NextVar(index))):
            route.append(manager.IndexToNode(index))
    return routes


def ortools_cvrp(problem: Cvrp, seconds: float) -> Routes:
    manager, model = ortools_model(len(problem.demands), problem.ample_fleet())
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(problem.distances.tolist()))
    model.AddVectorDimension(problem.demands.tolist(), problem.capacity, True, "load")
    return ortools_search(manager, model, seconds)


def road_metres(longitudes_latitudes: Any) -> Any:
    """Crosstown's estimate: 1.3 times the great circle."""
    longitude, latitude = np.radians(np.array(longitudes_latitudes, dtype=float)).T
    across = np.outer(np.cos(latitude), np.cos(latitude)) * np.sin((longitude[:, None] - longitude) / 2) ** 2
    return 1.3 * 2 * 6371008.8 * np.arcsin(np.sqrt(np.sin((latitude[:, None] - latitude) / 2) ** 2 + across))


CVRP_PEERS: dict[str, Callable[[Cvrp, float], Routes]] = {
    "pyvrp": pyvrp_cvrp,
    "hygese": hygese_cvrp,
    "pyvroom": pyvroom_cvrp,
    "ortools": ortools_cvrp,
}
