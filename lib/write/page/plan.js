// The plan that html.c wrote, as objects, and the choice that every view follows.

const plan = JSON.parse(document.getElementById("plan").textContent);

// No red: that is for what is late or left out.
const COLOURS = ["#2f6fe4", "#f08a12", "#12a06f", "#a04fd6", "#0fa8c9", "#e0559f",
                 "#7f9c12", "#9a6238", "#5a55c9", "#cfa600", "#2b7f86", "#7d8aa0"];

const STOP_KINDS = ["job", "pickup", "delivery"];

// Every position on the map. A stop has none if its own is unknown or cannot be right.
const known = [];

function placeAt(position) {
  if (!position) return null;
  known.push({x: position[0], y: position[1]});
  return known.at(-1);
}

const depots = plan.depots.map(placeAt).filter(Boolean);

const sites = plan.sites.map(([id, position]) => ({id, place: placeAt(position)})).filter((site) => site.place);

const stops = plan.stops.map(([id, position, windows, deliveries, pickups, cells]) =>
  ({id, place: placeAt(position), windows, deliveries, pickups, cells, kind: "job", step: null, reason: null}));

// `standIn` is the option of its group that is served in its place.
plan.stops.forEach(({6: ties}, index) => ties &&
  Object.assign(stops[index], {kind: STOP_KINDS[ties[0]], partner: stops[ties[1]], standIn: stops[ties[2]]}));

// One stop speaks for a pair or a group, and has their `title`.
const unplanned = plan.unplanned.map(([stop, reason, title]) => Object.assign(stops[stop], {reason, title})).filter((stop) => stop.title);

// A vehicle keeps its colour from day to day.
const colours = new Map();

const routes = plan.routes.map((written, index) => {
  if (!colours.has(written.vehicle)) colours.set(written.vehicle, COLOURS[colours.size % COLOURS.length]);
  const route = {...written, index, colour: colours.get(written.vehicle), stopCount: 0, lateCount: 0};
  route.steps = written.steps.map(([what, arrival, untilWork, work, departure, lateness, load, movedFrom], at) => {
    const stop = Array.isArray(what) ? null : stops[what], [kind, name, position] = stop ? [stop.kind, stop.id] : what;
    const wait = departure - arrival - work; // a reload may wait after its work too
    const step = {route, at, kind, name, stop, place: stop ? stop.place : placeAt(position), arrival, begin: arrival + untilWork,
                  wait: wait > (plan.metric ? 0.02 : 2e-6) ? wait : 0, work, departure, lateness, load, movedFrom};
    if (stop) {
      stop.step = step;
      step.number = ++route.stopCount;
      route.lateCount += lateness > 0;
    }
    return step;
  });
  // For each load that has a capacity, the most that is aboard.
  route.peaks = route.capacity.map((capacity, load) => ({load, capacity, most: extent(route.steps.map((step) => step.load[load]))[1]}))
    .filter(({capacity}) => capacity > 0).map((peak) => ({...peak, share: peak.most / peak.capacity}));
  route.fullest = route.peaks.reduce((fullest, peak) => (fullest?.share >= peak.share ? fullest : peak), null);
  return Object.assign(route, {leave: route.steps[0].departure, end: route.steps.at(-1).arrival});
});

const days = [...new Set(routes.map((route) => route.day))].sort((a, b) => a - b);

// What the map, the timeline and the sheets hold: one day or, if that is null, all.
const shown = {day: null, routes: [], stops: []};

function showDay(day) {
  const isShown = (route) => day === null || !route || route.day === day;
  Object.assign(shown, {day, routes: routes.filter(isShown).sort((a, b) => a.day - b.day),
                        stops: stops.filter((stop) => stop.place && isShown((stop.standIn ?? stop).step?.route))});
}

showDay(days.length > 1 ? days[0] : null);

// A route, a stop, both or neither.
const chosen = {route: null, stop: null};
const followers = [];

// `origin` is the view that was used, which should then stay where it is.
function choose(route, stop, origin) {
  if (route && shown.day !== null && shown.day !== route.day) showDay(route.day);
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
