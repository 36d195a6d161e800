// The map's geometry. A place gets flat coordinates (u, v), and a view {u, v, zoom, width, height} has its centre there.

const EQUATOR = 40075017; // metres
const RADIANS = Math.PI / 180;

// Mercator, centred on the places, so that a day across the date line stays in one piece.
const sumOver = (wave) => known.reduce((total, place) => total + wave(place.x * RADIANS), 0);
const middleLongitude = Math.atan2(sumOver(Math.sin), sumOver(Math.cos)) / RADIANS;

function project(place) {
  place.u = plan.globe ? ((place.x - middleLongitude + 540) % 360) - 180 : place.x;
  place.v = plan.globe ? -Math.asinh(Math.tan(clamp(place.y, -89, 89) * RADIANS)) / RADIANS : -place.y;
  return place;
}

// The places of an encoded polyline with five decimals.
function decodeLine(text) {
  const places = [];
  let at = 0, x = 0, y = 0;
  function next() {
    let value = 0, group = 32;
    for (let shift = 0; group >= 32; shift += 5) {
      group = text.charCodeAt(at++) - 63;
      value |= (group & 31) << shift;
    }
    return value & 1 ? ~(value >> 1) : value >> 1;
  }
  while (at < text.length) {
    y += next();
    x += next();
    places.push(project({x: x / 1e5, y: y / 1e5}));
  }
  return places;
}

// A line knows its box, so that a view can pass it over.
function lineOf(points, facts) {
  const line = {points, left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity, ...facts};
  for (const {u, v} of points) {
    line.left = Math.min(line.left, u);
    line.right = Math.max(line.right, u);
    line.top = Math.min(line.top, v);
    line.bottom = Math.max(line.bottom, v);
  }
  return line;
}

// From door to door, by the roads if they are known.
function legsOf(route) {
  const road = route.line ? decodeLine(route.line) : [], placed = route.steps.filter((step) => step.place);
  return placed.slice(1).map((to, i) => {
    const from = placed[i], between = road.length ? road.slice(route.reached[from.at], route.reached[to.at] + 1) : [];
    return lineOf([from.place, ...between, to.place], {joinsStops: Boolean(from.stop && to.stop)});
  });
}

const screenX = (view, place) => (place.u - view.u) * view.zoom + view.width / 2;
const screenY = (view, place) => (place.v - view.v) * view.zoom + view.height / 2;
const lengthPerPixel = (view) => (plan.globe ? EQUATOR / 360 / Math.cosh(view.v * RADIANS) : plan.unit) / view.zoom;

function inView(view, place, margin) {
  return Math.abs(place.u - view.u) * view.zoom < view.width / 2 + margin &&
         Math.abs(place.v - view.v) * view.zoom < view.height / 2 + margin;
}

function linesInView(view, lines) {
  const across = (view.width / 2 + 10) / view.zoom, down = (view.height / 2 + 10) / view.zoom;
  return lines.filter((line) =>
    line.right > view.u - across && line.left < view.u + across && line.bottom > view.v - down && line.top < view.v + down);
}

// Calls visit(x0, y0, x1, y1) for each straight piece, on the screen.
function eachPiece(view, {points}, visit) {
  for (let i = 1; i < points.length; i++)
    visit(screenX(view, points[i - 1]), screenY(view, points[i - 1]), screenX(view, points[i]), screenY(view, points[i]));
}

function addToPath(pen, view, {points}) {
  pen.moveTo(screenX(view, points[0]), screenY(view, points[0]));
  for (let i = 1; i < points.length; i++) pen.lineTo(screenX(view, points[i]), screenY(view, points[i]));
}

// One stroke a line: browsers are far slower on one path that crosses itself thousands of times.
function strokeLines(pen, view, lines, colour, width) {
  Object.assign(pen, {strokeStyle: colour, lineWidth: width});
  for (const line of lines) {
    pen.beginPath();
    addToPath(pen, view, line);
    pen.stroke();
  }
}

// Returns claim(x, y, width, height), which takes the room for a label around that point if it is free.
function labelRoom() {
  const taken = [];
  return (x, y, width, height = 17) =>
    !taken.some((box) => Math.abs(box.x - x) < (box.width + width) / 2 && Math.abs(box.y - y) < (box.height + height) / 2) &&
    taken.push({x, y, width, height}) > 0;
}

const setFont = (pen, font) => (pen.font = `${font} Inter, system-ui, sans-serif`);
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function drawText(pen, text, x, y, colour) {
  Object.assign(pen, {fillStyle: colour, strokeStyle: theme.land, lineWidth: 3});
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
