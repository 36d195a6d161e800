// The map's picture. A place gets flat coordinates (u, v), and a view {u, v, zoom, width, height} has its centre there.

const EQUATOR = 40075017; // metres
const RADIANS = Math.PI / 180;

// Mercator, centred on the places, so that a day across the date line stays in one piece.
function projectPlaces() {
  const sum = (wave) => known.reduce((total, place) => total + wave(place.x * RADIANS), 0);
  const middle = Math.atan2(sum(Math.sin), sum(Math.cos)) / RADIANS;
  for (const place of known) {
    place.u = plan.globe ? ((place.x - middle + 540) % 360) - 180 : place.x;
    place.v = plan.globe ? -Math.asinh(Math.tan(clamp(place.y, -89, 89) * RADIANS)) / RADIANS : -place.y;
  }
}

const screenX = (view, place) => (place.u - view.u) * view.zoom + view.width / 2;
const screenY = (view, place) => (place.v - view.v) * view.zoom + view.height / 2;
const lengthPerPixel = (view) => (plan.globe ? EQUATOR / 360 / Math.cosh(view.v * RADIANS) : plan.unit) / view.zoom;

function inView(view, place, margin) {
  return Math.abs(place.u - view.u) * view.zoom < view.width / 2 + margin &&
         Math.abs(place.v - view.v) * view.zoom < view.height / 2 + margin;
}

// Calls visit(x0, y0, x1, y1, whether it joins two stops) for each leg that may cross the view.
function eachLeg(view, route, visit) {
  let previous = null, x0, y0;
  for (const step of route.steps) {
    if (!step.place) continue;
    const x = screenX(view, step.place), y = screenY(view, step.place);
    if (previous && Math.max(x, x0) > 0 && Math.min(x, x0) < view.width && Math.max(y, y0) > 0 && Math.min(y, y0) < view.height)
      visit(x0, y0, x, y, Boolean(previous.stop && step.stop));
    [previous, x0, y0] = [step, x, y];
  }
}

function drawGrid(pen, view, spacing) {
  pen.fillStyle = theme.line;
  pen.globalAlpha = 0.5;
  const origin = {u: 0, v: 0};
  for (let x = screenX(view, origin) % spacing; x < view.width; x += spacing) pen.fillRect(Math.round(x), 0, 1, view.height);
  for (let y = screenY(view, origin) % spacing; y < view.height; y += spacing) pen.fillRect(0, Math.round(y), view.width, 1);
  pen.globalAlpha = 1;
}

// One stroke a leg: browsers are far slower on one path that crosses itself thousands of times.
function drawLegs(pen, view, route, betweenStops, width) {
  pen.strokeStyle = route.colour;
  pen.lineWidth = width;
  eachLeg(view, route, (x0, y0, x1, y1, between) => {
    if (between !== betweenStops) return;
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.lineTo(x1, y1);
    pen.stroke();
  });
}

function drawDisc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  if (radius < 1.6) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

// Writes each label that has room, in order.
function labeller() {
  const taken = [];
  return (x, y, width, draw) => {
    if (taken.some((box) => Math.abs(box.x - x) < (box.width + width) / 2 && Math.abs(box.y - y) < 17)) return;
    taken.push({x, y, width});
    draw();
  };
}

function drawNumbers(pen, view, steps, label) {
  for (const step of steps) {
    const x = screenX(view, step.place), y = screenY(view, step.place), radius = step.number < 100 ? 9 : step.number < 1000 ? 11 : 16;
    label(x, y, 2 * radius, () => {
      drawDisc(pen, x, y, radius, step.lateness > 0 ? theme.late : step.route.colour);
      drawDisc(pen, x, y, radius - 2, theme.card);
      pen.fillStyle = theme.ink;
      pen.fillText(step.number, x, y + 0.5);
    });
  }
}

function drawNames(pen, view, named, label) {
  pen.fillStyle = theme.ink;
  pen.strokeStyle = theme.land;
  pen.lineWidth = 3;
  for (const stop of named) {
    const text = stop.id.length > 24 ? `${stop.id.slice(0, 23)}…` : stop.id;
    const x = screenX(view, stop.place), y = screenY(view, stop.place) - 12;
    label(x, y, pen.measureText(text).width + 6, () => {
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    });
  }
}

function drawCross(pen, x, y, arm) {
  pen.beginPath();
  pen.moveTo(x - arm, y - arm);
  pen.lineTo(x + arm, y + arm);
  pen.moveTo(x - arm, y + arm);
  pen.lineTo(x + arm, y - arm);
  pen.stroke();
}

function drawDepots(pen, view) {
  for (const depot of depots) {
    for (const [half, colour] of [[8, theme.land], [6, theme.ink]]) {
      pen.fillStyle = colour;
      pen.fillRect(screenX(view, depot) - half, screenY(view, depot) - half, 2 * half, 2 * half);
    }
  }
}

function drawRing(pen, view, place) {
  pen.strokeStyle = theme.ink;
  pen.lineWidth = 2;
  pen.beginPath();
  pen.arc(screenX(view, place), screenY(view, place), 13, 0, 2 * Math.PI);
  pen.stroke();
}

function drawPlan(pen, view, gridSpacing) {
  const visible = stops.filter((stop) => stop.place && inView(view, stop.place, 16));
  const room = Math.sqrt((view.width * view.height) / (visible.length + 1)); // pixels from one stop to the next
  const radius = clamp(room / 14, 0.8, 3.5), width = clamp(room / 28, 0.7, 1.8);
  const drawStop = ({place, step}) =>
    drawDisc(pen, screenX(view, place), screenY(view, place), radius, step.lateness > 0 ? theme.late : step.route.colour);
  const strength = chosen.route ? 0.22 : 1;
  Object.assign(pen, {font: "600 10px Inter, system-ui, sans-serif", textAlign: "center", textBaseline: "middle", lineJoin: "round"});
  drawGrid(pen, view, gridSpacing);

  // Legs to and from depots say little and would bury the rest, so they fade as routes multiply.
  pen.globalAlpha = strength * Math.min(0.4, 12 / routes.length);
  if (pen.globalAlpha > 0.03) for (const route of routes) drawLegs(pen, view, route, false, 1);
  pen.globalAlpha = strength;
  for (const route of routes) drawLegs(pen, view, route, true, width);
  visible.filter((stop) => stop.step).forEach(drawStop);

  pen.globalAlpha = 1;
  drawDepots(pen, view);
  pen.globalAlpha = chosen.route ? 0.5 : 1;
  Object.assign(pen, {strokeStyle: theme.late, lineWidth: width + 0.4});
  for (const {place, step} of visible) if (!step) drawCross(pen, screenX(view, place), screenY(view, place), radius + 1);
  pen.globalAlpha = 1;

  const own = visible.filter((stop) => stop.step && stop.step.route === chosen.route);
  if (chosen.route) {
    drawLegs(pen, view, chosen.route, false, 1.3);
    drawLegs(pen, view, chosen.route, true, own.length > 1000 ? 1 : 2.6);
    own.forEach(drawStop);
    drawDepots(pen, view);
  }
  if (own.length <= 250) {
    const first = (step) => (step.stop === chosen.stop ? 0 : step.number);
    drawNumbers(pen, view, own.map((stop) => stop.step).sort((a, b) => first(a) - first(b)), labeller());
  }
  if (!chosen.route && room > 75) drawNames(pen, view, visible, labeller());
  if (chosen.stop?.place) drawRing(pen, view, chosen.stop.place);
}
