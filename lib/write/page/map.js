// The map's behaviour: panning, zooming and choosing.

function distanceToPiece(x, y, x0, y0, x1, y1) {
  const dx = x1 - x0, dy = y1 - y0;
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

// The nearest stop within reach of a point on the screen, else the nearest route.
function findOnMap(view, x, y, reach) {
  let found = null, nearest = reach;
  for (const stop of shown.stops) {
    const dx = screenX(view, stop.place) - x, dy = screenY(view, stop.place) - y;
    const route = stop.step?.route ?? null;
    // The chosen route is drawn on top, so it wins a close call.
    const distance = Math.sqrt(dx * dx + dy * dy) - (route && route === chosen.route ? 3 : 0);
    if (distance < nearest) [found, nearest] = [{route, stop}, distance];
  }
  if (found) return found;
  for (const route of shown.routes) {
    for (const leg of linesInView(view, route.legs).filter(({joinsStops}) => joinsStops || shown.routes.length < 100)) {
      eachPiece(view, leg, (x0, y0, x1, y1) => {
        const distance = distanceToPiece(x, y, x0, y0, x1, y1);
        if (distance < nearest) [found, nearest] = [{route, stop: null}, distance];
      });
    }
  }
  return found ?? {route: null, stop: null};
}

function startMap() {
  const frame = byId("map"), canvas = frame.querySelector("canvas");
  const view = {u: 0, v: 0, zoom: 1, width: 0, height: 0};
  let limits = null, drawn = null, drawingTime = 0, timer = 0, requested = false;
  let framed = null; // the places to keep in view on a resize, until the user moves the map

  function draw() {
    const began = performance.now();
    const step = roundStep(60 * lengthPerPixel(view)), pixels = step / lengthPerPixel(view);
    const label = !plan.metric && !plan.globe ? significant(step) : step < 1000 ? `${significant(step)} m` : `${whole(step / 1000)} km`;
    fill(styled(byId("scale"), {width: `${pixels}px`}), label).hidden = !plan.globe && !plan.unit;
    drawPlan(penFor(canvas, view.width, view.height), view, pixels || 100);
    canvas.style.transform = "";
    drawn = {...view};
    requested = false;
    // Browsers paint after the script returns, so the time is read afterwards.
    setTimeout(() => (drawingTime = performance.now() - began));
  }

  function redraw() {
    clearTimeout(timer);
    if (!requested) requestAnimationFrame(draw);
    requested = true;
  }

  // A plan that is slow to draw moves as a picture, and is drawn again once the hand rests.
  function moved() {
    framed = null;
    hideTip();
    if (drawingTime < 25) return redraw();
    const scale = view.zoom / drawn.zoom;
    const x = screenX(view, drawn) - (scale * view.width) / 2, y = screenY(view, drawn) - (scale * view.height) / 2;
    canvas.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    clearTimeout(timer);
    timer = setTimeout(redraw, 120);
  }

  function fitting(places) {
    const [left, right] = extent(places.map((place) => place.u)), [top, bottom] = extent(places.map((place) => place.v));
    const zoom = Math.min(Math.max(view.width - 80, 40) / (right - left), Math.max(view.height - 84, 40) / (bottom - top));
    return {u: (left + right) / 2, v: (top + bottom) / 2, zoom};
  }

  function zoomLimits() {
    const all = fitting(known).zoom, overview = all < Infinity ? all : plan.globe ? 20000 : 50;
    return {overview, least: overview / 4, most: Math.max(overview * 4000, plan.globe ? 1e6 : 0)};
  }

  function fit(places) {
    Object.assign(view, fitting(places));
    if (view.zoom > limits.most) view.zoom = limits.overview;
    framed = places;
    redraw();
  }

  function pan(dx, dy) {
    view.u -= dx / view.zoom;
    view.v -= dy / view.zoom;
    moved();
  }

  // Keeps the point (x, y) of the screen where it is.
  function zoomBy(factor, x = view.width / 2, y = view.height / 2) {
    pan(view.width / 2 - x, view.height / 2 - y);
    view.zoom = clamp(view.zoom * factor, limits.least, limits.most);
    pan(x - view.width / 2, y - view.height / 2);
  }

  function measure() {
    Object.assign(view, {width: frame.clientWidth, height: frame.clientHeight});
    if (!view.width) return; // hidden, while printing
    limits = zoomLimits();
    if (framed) fit(framed);
    else redraw();
  }

  function pointOf(event) {
    const box = frame.getBoundingClientRect();
    return {x: event.clientX - box.left - frame.clientLeft, y: event.clientY - box.top - frame.clientTop};
  }

  function under(event) {
    const {x, y} = pointOf(event);
    return findOnMap(view, x, y, event.pointerType === "touch" ? 18 : 8);
  }

  function hover(event) {
    const {route, stop} = under(event);
    canvas.style.cursor = route || stop ? "pointer" : "";
    if (stop) showTip(event, stop.id, stopSummary(stop));
    else showTip(event, route?.vehicle, route && routeSummary(route));
  }

  const pointers = new Map();
  let travelled = 0;

  function drag(event) {
    const from = pointers.get(event.pointerId), to = pointOf(event);
    pointers.set(event.pointerId, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
    const other = [...pointers.values()].find((point) => point !== to);
    if (!other) return;
    const gap = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    zoomBy(gap(to) / gap(from), (to.x + other.x) / 2, (to.y + other.y) / 2);
  }

  frame.onpointerdown = (event) => {
    if (event.button || event.target.closest("button")) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, pointOf(event));
  };
  addEventListener("pointermove", (event) => {
    if (pointers.has(event.pointerId)) drag(event);
    else if (event.target === canvas) hover(event);
  });
  addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || travelled > 6) return;
    const {route, stop} = under(event);
    choose(route, stop, "map");
  });
  addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.onpointerleave = hideTip;
  frame.addEventListener("wheel", (event) => {
    event.preventDefault();
    const {x, y} = pointOf(event);
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // ctrlKey: a pinch on a touchpad
    zoomBy(2 ** (-clamp(pixels, -200, 200) / 250), x, y);
  }, {passive: false});
  canvas.onkeydown = (event) => {
    const arrow = {ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60]}[event.key];
    const factor = {"+": 2, "=": 2, "-": 0.5}[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || factor)) return;
    event.preventDefault();
    if (arrow) pan(...arrow);
    else zoomBy(factor);
  };
  byId("zoom-in").onclick = () => zoomBy(2);
  byId("zoom-out").onclick = () => zoomBy(0.5);
  byId("zoom-fit").onclick = () => fit(everything);

  let previous = null;
  followers.push((origin) => {
    const changed = previous !== chosen.route, place = chosen.stop?.place;
    previous = chosen.route;
    redraw();
    if (origin === "map" || origin === "theme") return;
    // In a crowd a route is a speck, and its depot far away.
    const crowded = shown.routes.length >= 30 && chosen.route?.stopCount > 1;
    const places = !chosen.route ? [] : crowded ? chosen.route.steps.filter((step) => step.stop?.place).map((step) => step.place) : pointsOf(chosen.route);
    if (changed) fit(places.length ? places : everything);
    if (place && !inView(view, place, -20)) pan(view.width / 2 - screenX(view, place), view.height / 2 - screenY(view, place));
  });

  known.forEach(project);
  for (const route of routes) route.legs = legsOf(route);
  // Roads can lead beyond the outermost stops.
  const pointsOf = (route) => route.legs.flatMap((leg) => leg.points);
  const everything = plan.credit ? known.concat(routes.flatMap(pointsOf)) : known;
  framed = everything;
  fill(byId("credit"), plan.credit);
  measure();
  new ResizeObserver(measure).observe(frame);
}
