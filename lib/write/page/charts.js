// The cost by term, how full a vehicle is, and the cost over the run's time.

const TERM_LABELS = new Map([["fixed", "vehicles"], ["paid", "paid time"], ["skills", "unmet skills"], ["unplanned", "unplanned stops"], ["co2", "CO₂"]]);

function termBars(costs) {
  const terms = plan.terms.map((name, term) => [name, costs[term]]).filter(([, cost]) => cost > 0).sort((a, b) => b[1] - a[1]);
  return make("div.bars", terms.map(([name, cost]) =>
    [make("span", TERM_LABELS.get(name) ?? name), styled(make("i"), {width: `${(cost / terms[0][1]) * 100}%`}), make("span.number", money(cost))]));
}

function gauge(peak, colour) {
  const bar = styled(make("i"), {width: percent(Math.min(peak.share, 1)), background: colour});
  return [make("span.gauge", bar), make(peak.share > 1 + 1e-9 ? "span.number.alarm" : "span.number", peakText(peak))];
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

function traceChart() {
  const seconds = plan.trace.map(([time]) => time), costs = plan.trace.map(([, cost]) => cost);
  const width = 346, height = 116, right = width - 16, top = 8, bottom = height - 20;
  const [least, most] = extent(costs), span = seconds.at(-1) || 1;
  const step = roundStep(Math.max((most - least) / 3, most / 1e4, 0.01));
  const low = Math.floor(least / step) * step, high = Math.max(Math.ceil(most / step) * step, low + step);
  const levels = multiples(step, low - step / 2, high + step / 2);
  const left = 8 + 6 * extent(levels.map((level) => hundredths(level).length))[1];
  const x = (time) => (left + (time / span) * (right - left)).toFixed(1);
  const y = (cost) => bottom - ((cost - low) / (high - low)) * (bottom - top);
  const steps = costs.map((cost, i) => (i ? `H${x(seconds[i])}V` : `M${x(seconds[i])} `) + y(cost).toFixed(1));
  return svg("svg", {class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The best plan's cost over time"},
    levels.map((level) => [
      svg("line", {x1: left, x2: right, y1: y(level), y2: y(level)}),
      svg("text", {x: left - 6, y: y(level) + 3, "text-anchor": "end"}, hundredths(level))]),
    multiples(roundStep(span / 5), 0, span).map((time) =>
      svg("text", {x: x(time), y: height - 4, "text-anchor": "middle"}, `${significant(time)} s`)),
    svg("path", {d: steps.join("")}),
    svg("circle", {cx: x(span), cy: y(costs.at(-1)), r: 3}));
}
