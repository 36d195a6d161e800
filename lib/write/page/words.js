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

// Times that are years from zero are Unix times. Without those or dates, times go on past midnight, as 25:30.
const unixDay = plan.metric && !plan.firstDay && planBegin > 1e8 ? Math.floor(planBegin / DAY) : 0;
const hasDates = Boolean(plan.firstDay || unixDay);
const dateOf = (day) => new Date((plan.firstDay + day) * DAY * 1000);
const isoDate = (day) => dateOf(day).toISOString().split("T")[0];
const shortDate = new Intl.DateTimeFormat("en-GB", {weekday: "short", day: "numeric", month: "short", timeZone: "UTC"});
const dayName = (day) => shortDate.format(dateOf(day)).replace(",", "");
const planDate = unixDay ? `${isoDate(unixDay)}, times in UTC`
  : plan.firstDay && days.length ? [...new Set([days[0], days.at(-1)])].map(isoDate).join(" to ") : "";

// A plan of a few minutes would show the same time everywhere.
const showSeconds = routes.length > 0 && planEnd - planBegin < 20 * MINUTE;

// With its date, unless it is on the day that goes without saying.
function clock(time, saidDay = null) {
  if (!plan.metric) return amount(time);
  const seconds = showSeconds ? Math.round(time) : Math.round(time / MINUTE) * MINUTE;
  const day = hasDates ? Math.floor(seconds / DAY) : 0, rest = seconds - day * DAY;
  const parts = [rest / HOUR, (rest % HOUR) / MINUTE, rest % MINUTE].slice(0, showSeconds ? 3 : 2);
  return (hasDates && day !== (unixDay || saidDay) ? `${dayName(day)} ` : "") + parts.map(Math.floor).map(twoDigits).join(":");
}

const stepClock = (step, time = step.begin) => clock(time, step.route.day);
const routeDay = (route) => (days.length > 1 ? dayName(route.day) : "");
const routeHours = (route) => `${clock(route.leave, route.day)}–${clock(route.end, route.day)}`;

function duration(time) {
  if (!plan.metric) return amount(time);
  if (!time) return "0 min";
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

// A window of a whole day is only the stop's date.
function windowText([open, close], saidDay) {
  const day = plan.firstDay ? Math.floor(open / DAY) : 0, from = clock(open, saidDay);
  if (close === null) return open ? `from ${from}` : "";
  if (plan.firstDay && Math.abs(close - open - DAY) <= MINUTE) return day === saidDay ? "" : dayName(day);
  return open > day * DAY ? `${from}–${clock(close, day)}` : `by ${clock(close, saidDay)}`;
}

const windowTexts = (stop, windows = stop.windows) => windows.map((window) => windowText(window, stop.step?.route.day ?? null)).filter(Boolean);

// A stop without a date of its own has its windows on each day.
function windowsToday({stop, route}) {
  const isToday = ([open, close]) => open < Math.max(route.end, (route.day + 1) * DAY) && (close ?? Infinity) > route.day * DAY;
  return windowTexts(stop, plan.firstDay ? stop.windows.filter(isToday) : stop.windows).join(", ");
}

// Its first cell. That of a pair's pickup is not the address to deliver to.
const headline = (stop) => stop.cells.find((cell, column) => cell && (stop.kind === "job" || ["job", stop.kind].includes(STOP_KINDS[plan.ends[column]])));

// The user's own columns, as [name, text].
const ownFacts = (stop) => stop.cells.map((cell, column) => [plan.columns[column], cell]).filter(([, cell]) => cell);

const positionText = (place) => (plan.globe ? `${place.y}, ${place.x}` : `${place.x}, ${place.y}`);
const lateText = (step) => (step.lateness > 0 ? `${duration(step.lateness)} late` : "");
const movedText = (step) => (step.movedFrom ? `moved from ${step.movedFrom}` : "");
const waitText = (step) => (step.wait > 0 ? `wait ${duration(step.wait)}` : "");

const percent = (share) => `${whole(100 * share)}%`;
const peakText = ({load, most, capacity}) => `${amount(most)} of ${amount(capacity)} ${plan.loads[load]}`.trim();

// What is on board on leaving a depot or a site.
const loadedText = (step) => (["start", "reload"].includes(step.kind) && loadText(step.load) ? `load ${loadText(step.load)}` : "");

function pairText({kind, partner}) {
  if (!partner) return "";
  return partner.step ? `${kind} ${kind === "pickup" ? "for" : "from"} stop ${whole(partner.step.number)}` : kind;
}

const unservedText = (stop) => (stop.standIn ? `Not needed: ${stop.standIn.id} is served instead` : `Unplanned: ${stop.reason}`);

function stopSummary(stop) {
  const step = stop.step;
  if (!step) return unservedText(stop);
  return joined(`${step.route.vehicle}, ${whole(step.number)} of ${whole(step.route.stopCount)}`, routeDay(step.route), stepClock(step),
    pairText(stop), waitText(step), lateText(step), movedText(step));
}

const routeSummary = (route) =>
  joined(routeDay(route), counted(route.stopCount, "stop"), routeHours(route), route.distance > 0 && length(route.distance));

// The least of 1, 2 and 5 times a power of ten that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].find((factor) => factor * power >= least) * power;
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step || 0);
}
