// A sheet for each driver. Sheets are made only for printing, and show no costs.

function sheetElement(route) {
  const ofStop = (text) => (step) => step.stop && text(step.stop);
  const details = (step) => step.stop
    ? [make("b", step.stop.id), ownFacts(step.stop).map(([name, text]) => `\n${name}: ${text}`)]
    : [stepName(step), loadedText(step) && make("small", `\n${loadedText(step)}`)];
  const columns = [
    ["#", (step) => step.stop && String(step.number)],
    ["Time", (step) => [clock(step.begin), [lateText(step), step.wait >= (plan.metric ? MINUTE : 0) && waitText(step)]
      .filter(Boolean).map((text) => make("small", `\n${text}`))]],
    ["Stop", details, ".wide"],
    ["Window", ofStop((stop) => windowsText(stop, "\n"))],
    ["Deliver", ofStop((stop) => loadText(stop.deliveries, "\n"))],
    ["Pick up", ofStop((stop) => loadText(stop.pickups, "\n"))],
    ["Position", (step) => step.place && positionText(step.place)],
    ["Done", ofStop(() => make("i.box"))],
  ].filter(([, cell]) => route.steps.some(cell));
  // The table's head is repeated on every page, so it names the vehicle.
  const head = make("tr", columns.map(([name, , wide = ""]) => make(`th${wide}`, wide ? `Stops of ${route.vehicle}` : name)));
  const row = (step) => make(step.stop ? "tr" : "tr.depot", columns.map(([, cell, wide = ""]) => make(`td${wide}`, cell(step))));
  return make("article.sheet",
    make("h1", route.vehicle),
    make("p", joined(route.description, plan.name, planDate)),
    make("dl.figures", figureItems(routeFigures(route))),
    make("table", make("thead", head), make("tbody", route.steps.map(row))));
}

// What a button asked for. The browser's own Print takes the chosen route, else all.
let requestedSheets = null;

function printSheets(printed) {
  requestedSheets = printed;
  print();
}

function startSheets() {
  addEventListener("beforeprint", () => fill(byId("sheets"), (requestedSheets ?? (chosen.route ? [chosen.route] : routes)).map(sheetElement)));
  addEventListener("afterprint", () => (requestedSheets = null));
  Object.assign(byId("print-all"), {onclick: () => printSheets(routes), disabled: !routes.length});
}
