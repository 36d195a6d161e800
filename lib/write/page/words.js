// Numbers, times and stops in words. A metric plan is in seconds and metres; any other keeps its file's units.

const MINUTE = 60, HOUR = 3600, DAY = 86400;

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const whole = formatter({maximumFractionDigits: 0});
const tenths = formatter({maximumFractionDigits: 1});
const hundredths = formatter({maximumFractionDigits: 2});
const money = formatter({minimumFractionDigits: 2, maximumFractionDigits: 2});
const significant = formatter({maximumSignificantDigits: 3});

const amount = (value) => (Math.abs(value) < 1 ? significant : hundredths)(value);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const twoDigits = (value) => String(value).padStart(2, "0");

const [planBegin, planEnd] = routes.length ? extent(routes.flatMap((route) => [route.leave, route.end])) : [0, 0];

// Times that are years from zero are Unix times. Days count from the one on which the plan begins.
// Other times go on past midnight, as 25:30, like those of the other outputs.
const firstDay = plan.metric && planBegin > 1e8 ? Math.floor(planBegin / DAY) : 0;
const planDate = firstDay ? `${new Date(firstDay * DAY * 1000).toISOString().split("T")[0]}, times in UTC` : "";

// A plan of a few minutes would show the same time everywhere.
const showSeconds = routes.length > 0 && planEnd - planBegin < 20 * MINUTE;

function clock(time) {
  if (!plan.metric) return amount(time);
  const seconds = showSeconds ? Math.round(time) : Math.round(time / MINUTE) * MINUTE;
  const day = firstDay && Math.floor(seconds / DAY), rest = seconds - day * DAY;
  const parts = [rest / HOUR, (rest % HOUR) / MINUTE, rest % MINUTE].slice(0, showSeconds ? 3 : 2);
  const days = day - firstDay;
  return parts.map(Math.floor).map(twoDigits).join(":") + (days ? ` ${days > 0 ? "+" : "−"}${Math.abs(days)}d` : "");
}

function duration(time) {
  if (!plan.metric) return amount(time);
  if (time < MINUTE) return `${significant(time)} s`;
  const minutes = Math.round(time / MINUTE);
  return minutes < 60 ? `${minutes} min` : `${whole(Math.floor(minutes / 60))} h ${twoDigits(minutes % 60)} min`;
}

function length(distance) {
  if (!plan.metric) return amount(distance);
  return distance < 1000 ? `${amount(Math.round(distance))} m` : `${(distance < 1e5 ? tenths : whole)(distance / 1000)} km`;
}

function loadText(values, separator = ", ") {
  return values.map((value, load) => value && `${amount(value)} ${plan.loads[load]}`.trim()).filter(Boolean).join(separator);
}

function windowsText(stop, separator = ", ") {
  return stop.windows.map(([open, close]) =>
    close === null ? `from ${clock(open)}` : open ? `${clock(open)}–${clock(close)}` : `by ${clock(close)}`).join(separator);
}

// The user's own columns, as [name, text].
const ownFacts = (stop) => stop.cells.map((cell, column) => [plan.columns[column], cell]).filter(([, cell]) => cell);

const positionText = (place) => (plan.globe ? `${place.y}, ${place.x}` : `${place.x}, ${place.y}`);
const lateText = (step) => (step.lateness > 0 ? `${duration(step.lateness)} late` : "");
const movedText = (step) => (step.movedFrom ? `moved from ${step.movedFrom}` : "");
const waitText = (step) => (step.wait > 0 ? `wait ${duration(step.wait)}` : "");

function stepName(step) {
  if (step.stop) return step.stop.id;
  return step.open ? step.kind : {Start: "Leave the depot", Reload: "Reload at the depot", End: "End at the depot"}[step.kind];
}

// What is on board on leaving a depot.
const loadedText = (step) => (!step.stop && step.kind !== "End" && loadText(step.load) ? `load ${loadText(step.load)}` : "");

function stopSummary(stop) {
  const step = stop.step;
  if (!step) return `Unplanned: ${stop.reason}`;
  return joined(`${step.route.vehicle}, ${whole(step.number)} of ${whole(step.route.stopCount)}`, clock(step.begin), waitText(step), lateText(step), movedText(step));
}

const routeSummary = (route) =>
  joined(counted(route.stopCount, "stop"), `${clock(route.leave)}–${clock(route.end)}`, route.distance > 0 && length(route.distance));

function routeFigures(route) {
  return [
    ["Stops", whole(route.stopCount)],
    ["Out", `${clock(route.leave)}–${clock(route.end)}`],
    ["Duration", duration(route.end - route.leave)],
    route.distance > 0 && ["Distance", length(route.distance)],
  ];
}

// The least of 1, 2 and 5 times a power of ten that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].find((factor) => factor * power >= least) * power;
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step || 0);
}
