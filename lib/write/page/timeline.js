// A lane for each vehicle. Only the lanes in sight exist, so thousands of them scroll smoothly.

const CLOCK_STEPS = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR];

const timeMargin = (planEnd - planBegin) / 60 || 1;
const timeFrom = planBegin - timeMargin, timeSpan = planEnd - planBegin + 2 * timeMargin;

function timeTicks(width) {
  const least = (timeSpan * (clock(planEnd).length * 6 + 24)) / width;
  const step = plan.metric ? CLOCK_STEPS.find((size) => size >= least) ?? DAY * Math.ceil(least / DAY) : roundStep(least);
  return multiples(step, Math.max(timeFrom, 0), timeFrom + timeSpan);
}

function drawLane(canvas, route, width, height, ticks) {
  const pen = penFor(canvas, width, height);
  const x = (time) => clamp(((time - timeFrom) / timeSpan) * width, 0, width);
  function bar(colour, from, to, thickness, offset = 0) {
    if (to <= from) return;
    pen.fillStyle = theme[colour];
    pen.fillRect(x(from), (height - thickness) / 2 + offset, Math.max(x(to) - x(from), 0.6), thickness);
  }
  const instant = timeSpan / width; // keeps work that takes no time in sight

  if (route.shift[1] !== null) bar("shift", route.shift[0], route.shift[1], 20);
  pen.fillStyle = theme.line;
  for (const tick of ticks) pen.fillRect(Math.round(x(tick)), 0, 1, height);
  bar("driving", route.leave, route.end, 8);
  for (const step of route.steps) {
    const waitFrom = step.stop ? step.arrival : step.arrival + step.work;
    bar("waiting", waitFrom, waitFrom + step.wait, 8);
    if (step.stop || step.kind === "Reload") bar(step.stop ? "service" : "reload", step.begin, step.begin + (step.work || instant), 14);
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

// The stop or reload under the pointer, if any.
function stepInLane(route, canvas, event) {
  const box = canvas.getBoundingClientRect();
  const time = timeFrom + ((event.clientX - box.left) / box.width) * timeSpan;
  let found = null, nearest = (3 / box.width) * timeSpan;
  for (const step of route.steps.slice(1, -1)) {
    const gap = Math.max(step.arrival - time, time - step.departure);
    if (gap < nearest) [found, nearest] = [step, gap];
  }
  return found;
}

function laneElement(route, width, height, ticks) {
  const canvas = make("canvas");
  const lane = button(".lane", (event) => {
    const stop = event.target === canvas ? stepInLane(route, canvas, event)?.stop ?? null : null;
    choose(!stop && chosen.route === route ? null : route, stop, "timeline");
  }, make("span.clipped", dot(route), route.vehicle), canvas, make("span.number.muted", whole(route.stopCount)));
  lane.onpointermove = (event) => {
    const step = event.target === canvas && stepInLane(route, canvas, event);
    if (!step) showTip(event, route.vehicle, routeSummary(route));
    else showTip(event, stepName(step), step.stop ? stopSummary(step.stop) : joined(clock(step.begin), waitText(step), loadedText(step)));
  };
  lane.onpointerleave = hideTip;
  lane.refresh = () => {
    lane.setAttribute("aria-pressed", route === chosen.route);
    drawLane(canvas, route, width, height, ticks);
  };
  lane.refresh();
  return styled(lane, {top: `${route.index * height}px`});
}

function startTimeline() {
  const box = byId("lanes"), rows = byId("rows"), axis = byId("axis").querySelector("div");
  const lanes = new Map();
  let width = 0, height = 0, ticks = [];

  function showLanes() {
    const first = Math.max(Math.floor(box.scrollTop / height) - 4, 0);
    const end = Math.min(first + Math.ceil(innerHeight / height) + 8, routes.length);
    for (const [index, lane] of lanes) {
      if (index >= first && index < end) continue;
      lane.remove();
      lanes.delete(index);
    }
    // Backwards, each before the next, which keeps the order of the Tab key.
    for (let index = end - 1; index >= first; index--) {
      if (!lanes.has(index)) lanes.set(index, rows.insertBefore(laneElement(routes[index], width, height, ticks), lanes.get(index + 1) ?? null));
    }
  }

  function layOut() {
    height = parseFloat(theme.row);
    rows.style.height = `${routes.length * height}px`;
    if (axis.clientWidth && axis.clientWidth !== width) {
      width = axis.clientWidth;
      ticks = timeTicks(width);
      fill(axis, ticks.map((tick) => styled(make("span", clock(tick)), {left: `${((tick - timeFrom) / timeSpan) * 100}%`})));
      lanes.clear();
      fill(rows);
    }
    showLanes();
  }

  followers.push(() => {
    rows.classList.toggle("choosing", Boolean(chosen.route));
    for (const lane of lanes.values()) lane.refresh();
    // The axis covers the first lane's worth of the box.
    if (chosen.route) scrollWithin(box, chosen.route.index * height, (chosen.route.index + 2) * height);
    showLanes();
  });
  box.onscroll = showLanes;
  layOut();
  new ResizeObserver(layOut).observe(box);
}
