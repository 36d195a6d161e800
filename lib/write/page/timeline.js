// A lane for each vehicle. Only the lanes in sight exist, so thousands of them scroll smoothly.

const CLOCK_STEPS = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR];

// Each lane counts from its own day's midnight, so that all days share one axis.
const midnight = (route) => route.day * DAY;
const [dayBegin, dayEnd] = extent(routes.flatMap((route) => [route.leave - midnight(route), route.end - midnight(route)]));
const timeMargin = (dayEnd - dayBegin) / 60 || 1;
const timeFrom = dayBegin - timeMargin, timeSpan = dayEnd - dayBegin + 2 * timeMargin;
const tickText = (time) => clock(plan.firstDay ? time % DAY : time, 0);

function timeTicks(width) {
  const least = (timeSpan * (tickText(dayEnd).length * 6 + 24)) / width;
  const step = plan.metric ? CLOCK_STEPS.find((size) => size >= least) ?? DAY * Math.ceil(least / DAY) : roundStep(least);
  return multiples(step, Math.max(timeFrom, 0), timeFrom + timeSpan);
}

function drawLane(canvas, route, width, height, ticks) {
  const pen = penFor(canvas, width, height);
  const x = (time) => clamp(((time - midnight(route) - timeFrom) / timeSpan) * width, 0, width);
  function bar(colour, from, to, thickness, offset = 0) {
    if (to <= from) return;
    pen.fillStyle = theme[colour];
    pen.fillRect(x(from), (height - thickness) / 2 + offset, Math.max(x(to) - x(from), 0.6), thickness);
  }
  const instant = timeSpan / width; // keeps work that takes no time in sight

  if (route.shift[1] !== null) bar("shift", route.shift[0], route.shift[1], 20);
  pen.fillStyle = theme.line;
  for (const tick of ticks) pen.fillRect(Math.round(x(midnight(route) + tick)), 0, 1, height);
  bar("driving", route.leave, route.end, 8);
  for (const step of route.steps.slice(1, -1)) {
    if (step.wait) bar("waiting", step.arrival, step.departure, 8);
    bar(step.stop ? "service" : step.kind === "break" ? "break" : "reload", step.begin, step.begin + (step.work || instant), 14);
  }
  for (const step of route.steps.filter(({lateness}) => lateness > 0)) {
    bar("late", step.begin - step.lateness, step.begin, 2, 8);
    bar("late", step.begin, step.begin + Math.max(step.work, 2 * instant), 16, 1);
  }
  const marked = chosen.stop?.step;
  if (marked?.route === route) {
    Object.assign(pen, {strokeStyle: theme.ink, lineWidth: 1.5});
    pen.strokeRect(x(marked.begin) - 2.5, height / 2 - 10, x(marked.begin + marked.work) - x(marked.begin) + 5, 20);
  }
}

// The step under the pointer, if any.
function stepInLane(route, canvas, event) {
  const box = canvas.getBoundingClientRect();
  const time = midnight(route) + timeFrom + ((event.clientX - box.left) / box.width) * timeSpan;
  let found = null, nearest = (3 / box.width) * timeSpan;
  for (const step of route.steps.slice(1, -1)) {
    const gap = Math.max(step.arrival - time, time - step.departure);
    if (gap < nearest) [found, nearest] = [step, gap];
  }
  return found;
}

function laneElement(index, width, height, ticks) {
  const route = shown.routes[index], canvas = make("canvas");
  const lane = button(".lane", (event) => {
    const stop = event.target === canvas ? stepInLane(route, canvas, event)?.stop ?? null : null;
    choose(!stop && chosen.route === route ? null : route, stop, "timeline");
  }, make("span.clipped", dot(route), shown.day === null && routeDay(route) && make("span.muted", `${routeDay(route)} `), route.vehicle), canvas,
     make("span.number.muted", whole(route.stopCount)), make("span.number.muted.full", route.fullest && percent(route.fullest.share)));
  lane.onpointermove = (event) => {
    const step = event.target === canvas && stepInLane(route, canvas, event);
    if (!step) showTip(event, route.vehicle, routeSummary(route));
    else showTip(event, step.name, step.stop ? stopSummary(step.stop) : joined(stepClock(step), waitText(step), loadedText(step)));
  };
  lane.onpointerleave = hideTip;
  lane.refresh = () => {
    lane.setAttribute("aria-pressed", route === chosen.route);
    drawLane(canvas, route, width, height, ticks);
  };
  lane.refresh();
  return styled(lane, {top: `${index * height}px`});
}

function startTimeline() {
  const box = byId("lanes"), rows = byId("rows"), axis = byId("axis").querySelector("div");
  const lanes = new Map();
  let width = 0, height = 0, ticks = [], laidOut = null;

  function showLanes() {
    const first = Math.max(Math.floor(box.scrollTop / height) - 4, 0);
    const end = Math.min(first + Math.ceil(innerHeight / height) + 8, shown.routes.length);
    for (const [index, lane] of lanes) {
      if (index >= first && index < end) continue;
      lane.remove();
      lanes.delete(index);
    }
    // Backwards, each before the next, which keeps the order of the Tab key.
    for (let index = end - 1; index >= first; index--) {
      if (!lanes.has(index)) lanes.set(index, rows.insertBefore(laneElement(index, width, height, ticks), lanes.get(index + 1) ?? null));
    }
  }

  function layOut() {
    height = parseFloat(theme.row);
    rows.style.height = `${shown.routes.length * height}px`;
    box.classList.toggle("dated", shown.day === null && days.length > 1);
    if (axis.clientWidth && (axis.clientWidth !== width || laidOut !== shown.routes)) {
      laidOut = shown.routes;
      width = axis.clientWidth;
      ticks = timeTicks(width);
      fill(axis, ticks.map((tick) => styled(make("span", tickText(tick)), {left: `${((tick - timeFrom) / timeSpan) * 100}%`})));
      lanes.clear();
      fill(rows);
    }
    showLanes();
  }

  followers.push(() => {
    rows.classList.toggle("choosing", Boolean(chosen.route));
    if (laidOut !== shown.routes) layOut();
    for (const lane of lanes.values()) lane.refresh();
    // The axis covers the first lane's worth of the box.
    const index = shown.routes.indexOf(chosen.route);
    if (chosen.route) scrollWithin(box, index * height, (index + 2) * height);
    showLanes();
  });
  box.classList.toggle("unloaded", !routes.some((route) => route.fullest));
  box.onscroll = showLanes;
  layOut();
  new ResizeObserver(layOut).observe(box);
}
