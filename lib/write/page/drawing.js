// The plan's picture on the map.

function drawGrid(pen, view, spacing) {
  pen.fillStyle = theme.line;
  pen.globalAlpha = 0.5;
  const origin = {u: 0, v: 0};
  for (let x = screenX(view, origin) % spacing; x < view.width; x += spacing) pen.fillRect(Math.round(x), 0, 1, view.height);
  for (let y = screenY(view, origin) % spacing; y < view.height; y += spacing) pen.fillRect(0, Math.round(y), view.width, 1);
  pen.globalAlpha = 1;
}

function drawLegs(pen, view, route, joinsStops, width) {
  strokeLines(pen, view, linesInView(view, route.legs).filter((leg) => leg.joinsStops === joinsStops), route.colour, width);
}

// On each leg's longest piece, if that has room.
function drawArrows(pen, view, route) {
  pen.fillStyle = route.colour;
  for (const leg of linesInView(view, route.legs)) {
    let longest = 44, arrow = null;
    eachPiece(view, leg, (x0, y0, x1, y1) => {
      const length = Math.hypot(x1 - x0, y1 - y0);
      if (length > longest) [longest, arrow] = [length, [(x0 + x1) / 2, (y0 + y1) / 2, Math.atan2(y1 - y0, x1 - x0)]];
    });
    if (arrow) drawPolygon(pen, arrow[0], arrow[1], 6, 3, arrow[2]);
  }
}

function drawPolygon(pen, x, y, radius, corners, angle) {
  pen.beginPath();
  for (let i = 0; i < corners; i++, angle += (2 * Math.PI) / corners) pen.lineTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
  pen.fill();
}

function drawDisc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  if (radius < 1.6) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

const stepColour = (step) => (step.lateness > 0 ? theme.late : step.route.colour);

function drawStop(pen, view, {place, step, kind}, radius) {
  const x = screenX(view, place), y = screenY(view, place);
  pen.fillStyle = stepColour(step);
  if (kind === "pickup") drawPolygon(pen, x, y, 1.7 * radius, 3, -Math.PI / 2);
  else drawDisc(pen, x, y, radius, stepColour(step));
}

// A cross, or a hollow dot for an option that is not needed.
function drawUnserved(pen, view, {place, standIn}, arm, width) {
  const x = screenX(view, place), y = screenY(view, place);
  Object.assign(pen, {strokeStyle: standIn ? theme.muted : theme.late, lineWidth: standIn ? 1 : width});
  pen.beginPath();
  if (standIn) pen.arc(x, y, arm - 1, 0, 2 * Math.PI);
  else for (const side of [-arm, arm]) {
    pen.moveTo(x - arm, y - side);
    pen.lineTo(x + arm, y + side);
  }
  pen.stroke();
}

function drawNumbers(pen, view, steps) {
  setFont(pen, "600 10px");
  for (const step of steps) {
    const x = screenX(view, step.place), y = screenY(view, step.place), radius = numberRadius(step);
    drawDisc(pen, x, y, radius, stepColour(step));
    drawDisc(pen, x, y, radius - 2, theme.card);
    pen.fillStyle = theme.ink;
    pen.fillText(step.number, x, y + 0.5);
  }
}

const numberRadius = (step) => (step.number < 100 ? 9 : step.number < 1000 ? 11 : 16);

function drawNames(pen, view, named, above, claim) {
  setFont(pen, "600 10px");
  for (const {id, place} of named) {
    const text = shortened(id, 24), x = screenX(view, place), y = screenY(view, place) - above;
    if (claim(x, y, pen.measureText(text).width + 6, 12)) drawText(pen, text, x, y, theme.ink);
  }
}

// Depots are squares, and sites diamonds.
function drawBases(pen, view) {
  for (const [places, angle, colour] of [[depots, Math.PI / 4, theme.ink], [sites.map((site) => site.place), 0, theme.reload]]) {
    for (const place of places) {
      for (const [radius, fill] of [[11, theme.land], [8.5, colour]]) {
        pen.fillStyle = fill;
        drawPolygon(pen, screenX(view, place), screenY(view, place), radius, 4, angle);
      }
    }
  }
}

// A ring on the stop, and a dashed line to its pair's other end or to the option that is served instead.
function drawChoice(pen, view, stop) {
  const other = (stop.standIn ?? stop.partner)?.place;
  pen.setLineDash([5, 4]);
  if (other) strokeLines(pen, view, [{points: [stop.place, other]}], theme.ink, 1.3);
  pen.setLineDash([]);
  Object.assign(pen, {strokeStyle: theme.ink, lineWidth: 2});
  pen.beginPath();
  pen.arc(screenX(view, stop.place), screenY(view, stop.place), 13, 0, 2 * Math.PI);
  pen.stroke();
}

function drawRoutes(pen, view, width, ownWidth) {
  const strength = chosen.route ? 0.22 : 1;
  // Legs to and from depots say little and would bury the rest, so they fade as routes multiply.
  pen.globalAlpha = strength * Math.min(plan.credit ? 0.8 : 0.4, 12 / shown.routes.length);
  if (pen.globalAlpha > 0.03) for (const route of shown.routes) drawLegs(pen, view, route, false, plan.credit ? 0.7 * width : 1);
  pen.globalAlpha = strength;
  for (const route of shown.routes) drawLegs(pen, view, route, true, width);
  pen.globalAlpha = 1;
  if (!chosen.route) return;
  drawLegs(pen, view, chosen.route, false, plan.credit ? 2 : 1.3);
  drawLegs(pen, view, chosen.route, true, ownWidth);
  drawArrows(pen, view, chosen.route);
}

function drawPlan(pen, view, gridSpacing) {
  const visible = shown.stops.filter((stop) => inView(view, stop.place, 16));
  const own = visible.filter((stop) => stop.step && stop.step.route === chosen.route);
  const room = Math.sqrt((view.width * view.height) / (visible.length + 1)); // pixels from one stop to the next
  const radius = clamp(room / 14, 0.8, 3.5), width = plan.credit ? clamp(room / 18, 0.7, 2.4) : clamp(room / 28, 0.7, 1.8);
  Object.assign(pen, {textAlign: "center", textBaseline: "middle", lineJoin: "round"});
  if (plan.features.length) drawStreets(pen, view);
  else drawGrid(pen, view, gridSpacing);
  drawRoutes(pen, view, width, own.length > 1000 ? 1 : 2.6);

  // The plan's own labels claim their room before the map's.
  const claim = labelRoom(), first = (step) => (step.stop === chosen.stop ? 0 : step.number);
  const numbered = (own.length > 250 ? [] : own).map((stop) => stop.step).sort((a, b) => first(a) - first(b))
    .filter((step) => claim(screenX(view, step.place), screenY(view, step.place), 2 * numberRadius(step)));
  const bases = sites.filter(({place}) => inView(view, place, 0));
  if (bases.length < 100) drawNames(pen, view, bases, 17, claim);
  if (!chosen.route && room > 75) drawNames(pen, view, visible, 12, claim);
  if (plan.features.length) {
    const keepClear = (places, size) => places.length < 400 && places.forEach((place) => claim(screenX(view, place), screenY(view, place), size, size));
    keepClear(depots, 16);
    drawPlaceNames(pen, view, claim);
    keepClear((chosen.route ? own : visible).map((stop) => stop.place), 8);
    drawStreetNames(pen, view, claim);
  }

  pen.globalAlpha = chosen.route ? 0.22 : 1;
  for (const stop of visible) if (stop.step) drawStop(pen, view, stop, radius);
  pen.globalAlpha = chosen.route ? 0.5 : 1;
  for (const stop of visible) if (!stop.step) drawUnserved(pen, view, stop, radius + 1, width + 0.4);
  pen.globalAlpha = 1;
  for (const stop of own) drawStop(pen, view, stop, radius);
  drawBases(pen, view);
  if (chosen.stop?.place) drawChoice(pen, view, chosen.stop);
  drawNumbers(pen, view, numbered);
}
