// The streets, waters and names behind the routes.

// In the order of FeatureKind. A line is `metres` wide, within the `pixels`; it is drawn and named only while a pixel
// is at most `within` and `named` metres.
const FEATURE_STYLES = [
  {colour: "highway", metres: 24, pixels: [2.2, 16], named: 20},
  {colour: "highway", metres: 16, pixels: [1.4, 14], named: 12},
  {colour: "street", metres: 11, pixels: [0.7, 11], named: 7},
  {colour: "street", metres: 5, pixels: [0.6, 6], named: 1.5, within: 10},
  {colour: "path", metres: 1, pixels: [0.8, 1.5], named: 1.5, within: 7, dashes: [3, 3]},
  {colour: "shore", metres: 1, pixels: [1, 1], dashes: [6, 5]},
  {colour: "water", metres: 35, pixels: [2, 60]},
  {colour: "shore", metres: 4, pixels: [1.5, 3]},
  {colour: "water", filled: true},
  {font: "600 15px"}, {font: "600 14px"}, {font: "500 12px", named: 40}, {font: "500 12px"}, {font: "500 11px", named: 40},
];

const layers = FEATURE_STYLES.map((style) => ({within: Infinity, ...style, lines: []}));
for (const [kind, name, line] of plan.features) layers[kind].lines.push(lineOf(decodeLine(line), {name}));

function drawStreets(pen, view) {
  const scale = lengthPerPixel(view);
  for (const layer of layers.filter(({colour, within}) => colour && scale <= within).reverse()) {
    const lines = linesInView(view, layer.lines);
    pen.setLineDash(layer.dashes ?? []);
    pen.fillStyle = theme[layer.colour];
    if (!layer.filled) strokeLines(pen, view, lines, theme[layer.colour], clamp(layer.metres / scale, ...layer.pixels));
    else for (const lake of lines) {
      pen.beginPath();
      addToPath(pen, view, lake);
      pen.fill();
    }
  }
  pen.setLineDash([]);
}

// The longest stretch of the line that is on the screen and nearly straight.
function longestStretch(view, line) {
  let longest = {length: 0}, run = null;
  eachPiece(view, line, (x0, y0, x1, y1) => {
    const [from, to] = [[x0, x1, view.width], [y0, y1, view.height]].reduce(([low, high], [a, b, size]) => {
      const ends = [(12 - a) / (b - a), (size - 12 - a) / (b - a)];
      return [Math.max(low, Math.min(...ends)), Math.min(high, Math.max(...ends))];
    }, [0, 1]);
    if (!(from < to)) return (run = null);
    const dx = x1 - x0, dy = y1 - y0, angle = Math.atan2(dy, dx);
    if (!run || from > 0 || Math.cos(angle - run.angle) < 0.98) run = {x: x0 + from * dx, y: y0 + from * dy, angle};
    const across = x0 + to * dx - run.x, down = y0 + to * dy - run.y, length = Math.hypot(across, down);
    if (length > longest.length) longest = {length, x: run.x + across / 2, y: run.y + down / 2, angle: Math.atan(down / across)};
  });
  return longest;
}

// Beside its street, which a route may cover.
function drawStreetName(pen, view, line, claim, written) {
  const text = shortened(line.name, 40), least = 4 * text.length;
  if ((line.right - line.left + line.bottom - line.top) * view.zoom < least) return;
  const {length, x, y, angle} = longestStretch(view, line), earlier = written.get(text) ?? [];
  if (length < least || earlier.some((other) => Math.hypot(other.x - x, other.y - y) < 350)) return;
  const width = pen.measureText(text).width, cos = Math.cos(angle), sin = Math.sin(angle);
  for (const [along, aside] of [[0, -9], [0, 9], [-1, -9], [1, 9], [1, -9], [-1, 9]]) {
    const shift = (along * Math.max(length - width, 0)) / 3, left = x + shift * cos - aside * sin, top = y + shift * sin + aside * cos;
    if (!claim(left, top, width * cos + 9 * Math.abs(sin), width * Math.abs(sin) + 9 * cos)) continue;
    written.set(text, [...earlier, {x, y}]);
    pen.save();
    pen.translate(left, top);
    pen.rotate(angle);
    drawText(pen, text, 0, 0, theme.muted);
    return pen.restore();
  }
}

function drawPlaceNames(pen, view, claim) {
  const scale = lengthPerPixel(view);
  for (const layer of layers.filter(({font, named = Infinity}) => font && scale <= named)) {
    setFont(pen, layer.font);
    for (const {name, points: [place]} of linesInView(view, layer.lines)) {
      const text = shortened(name, 40), width = pen.measureText(text).width + 16;
      const x = screenX(view, place), y = [0, -16, 16].map((down) => screenY(view, place) + down).find((top) => claim(x, top, width, 18));
      if (y !== undefined) drawText(pen, text, x, y, theme.muted);
    }
  }
}

function drawStreetNames(pen, view, claim) {
  const scale = lengthPerPixel(view), written = new Map();
  setFont(pen, "10px");
  for (const layer of layers.filter(({colour, named}) => colour && scale <= named))
    for (const line of linesInView(view, layer.lines)) if (line.name) drawStreetName(pen, view, line, claim, written);
}
