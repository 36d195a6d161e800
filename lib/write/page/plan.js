// The plan that html.c wrote, as objects, and the choice that every view follows.

const plan = JSON.parse(document.getElementById("plan").textContent);

// No red: that is for what is late or left out.
const COLOURS = ["#2f6fe4", "#f08a12", "#12a06f", "#a04fd6", "#0fa8c9", "#e0559f",
                 "#7f9c12", "#9a6238", "#5a55c9", "#cfa600", "#2b7f86", "#7d8aa0"];

// Every position on the map. A stop has none if its own is unknown or cannot be right.
const known = [];

function placeAt(position) {
  if (!position) return null;
  known.push({x: position[0], y: position[1]});
  return known.at(-1);
}

const depots = plan.depots.map(placeAt).filter(Boolean);

const stops = plan.stops.map(([id, position, windows, deliveries, pickups, cells]) =>
  ({id, place: placeAt(position), windows, deliveries, pickups, cells, step: null, reason: null}));

const unplanned = plan.unplanned.map(([stop, reason]) => Object.assign(stops[stop], {reason}));

const routes = plan.routes.map((written, index) => {
  const route = {...written, index, colour: COLOURS[index % COLOURS.length], stopCount: 0, lateCount: 0};
  route.steps = written.steps.map(([depot, visit, arrival, wait, work, departure, lateness, load, movedFrom], at) => {
    const stop = stops[visit] ?? null;
    const kind = stop ? "Stop" : at === 0 ? "Start" : at === written.steps.length - 1 ? "End" : "Reload";
    const step = {route, at, kind, stop, place: stop ? stop.place : placeAt(depot), arrival, wait, work, departure, lateness, load, movedFrom};
    // At a stop the wait comes before the work; at a reload, after it.
    step.begin = kind === "Start" ? departure : stop ? arrival + wait : arrival;
    step.open = !stop && depot === 0; // a start or an end without a depot
    if (stop) {
      stop.step = step;
      step.number = ++route.stopCount;
      route.lateCount += lateness > 0;
    }
    return step;
  });
  return Object.assign(route, {leave: route.steps[0].departure, end: route.steps.at(-1).arrival});
});

// A route, a stop, both or neither.
const chosen = {route: null, stop: null};
const followers = [];

// `origin` is the view that was used, which should then stay where it is.
function choose(route, stop, origin) {
  Object.assign(chosen, {route, stop});
  for (const follow of followers) follow(origin);
}

function chooseStop(stop, origin) {
  choose(stop.step?.route ?? null, stop, origin);
}

// The least and the greatest. Math.min(...values) overflows the stack on a large plan.
function extent(values) {
  let low = Infinity, high = -Infinity;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
