// The side panel: the whole plan, or the chosen route.

const section = (title, aside, ...children) =>
  make("section", make("div.heading", make("h2", title), make("span.number.muted", aside)), ...children);

function positionLink(place) {
  if (!plan.globe) return positionText(place);
  return Object.assign(make("a", positionText(place)), {href: `geo:${place.y},${place.x}`});
}

const partnerLink = ({partner}) => partner && button(".link", () => chooseStop(partner, "panel"),
  partner.step ? `stop ${whole(partner.step.number)}, at ${stepClock(partner.step)}` : "show it");

function rideText(stop) {
  const [pickup, delivery] = stop.kind === "pickup" ? [stop, stop.partner] : [stop.partner, stop];
  const ride = delivery?.step?.begin - pickup?.step?.departure;
  return ride >= 0 && duration(ride);
}

function stopFacts(stop) {
  const step = stop.step;
  const facts = [
    ...ownFacts(stop),
    ["Window", windowTexts(stop).join("\n")],
    ["Arrive", step && stepClock(step, step.arrival)],
    ["Leave", step && stepClock(step, step.departure)],
    [stop.kind === "pickup" ? "Delivery" : "Pickup", partnerLink(stop)],
    ["Ride", rideText(stop)],
    ["Deliver", loadText(stop.deliveries)],
    ["Pick up", loadText(stop.pickups)],
    ["Then on board", step && loadText(step.load)],
    ["Position", stop.place && positionLink(stop.place)],
  ];
  return make("dl.facts", facts.filter(([, value]) => value).map(([name, value]) => [make("dt", name), make("dd", value)]));
}

// A line that opens into the stop's facts when it is chosen.
function stopItem(stop, ...line) {
  const open = stop === chosen.stop;
  const toggle = button("", () => choose(chosen.route, open ? null : stop, "panel"), ...line);
  toggle.setAttribute("aria-expanded", open);
  return make(open ? "div.item.chosen" : "div.item", toggle, open && stopFacts(stop));
}

const stopTitle = (stop) => make("p.clipped", make("b", stop.title || stop.id), " ", make("span.muted", headline(stop)));

function stepItem(step) {
  const {stop, route} = step, time = make("span.number", stepClock(step));
  if (!stop) {
    const what = make("div.what", step.name, make("small.muted", joined(loadedText(step), waitText(step))));
    return make("div.item", button("", () => choose(route, null, "panel"), make(`i.badge.base.${step.kind}`), what, time));
  }
  const what = make("div.what", stopTitle(stop),
    make("small.muted", joined(pairText(stop), windowsToday(step), waitText(step), movedText(step))), step.lateness > 0 && make("small.alarm", lateText(step)));
  return stopItem(stop, styled(make("span.badge", String(step.number)), {borderColor: route.colour}), what, time);
}

const unservedItem = (stop) => stopItem(stop, stop.standIn ? make("b.muted", "○") : make("b.alarm", "✕"),
  make("div.what", stopTitle(stop), make("small.muted", stop.reason ?? unservedText(stop))));

// The fullest first, each by the load that fills it most.
function fullnessList() {
  const loaded = shown.routes.filter((route) => route.fullest).sort((a, b) => b.fullest.share - a.fullest.share);
  const item = (route) => make("div.item", button(".fullness", () => choose(route, null, "panel"),
    make("span.clipped", joined(route.vehicle, shown.day === null && routeDay(route))), gauge(route.fullest, route.colour)));
  return loaded.length > 0 && section("Fullest load", shown.day !== null && dayName(shown.day), pagedList(loaded, item, 10, 0));
}

// Served stops that deserve a look. Each leads to its route.
function watchList(title, watched) {
  const item = (stop) => make("div.item",
    button("", () => chooseStop(stop, "list"), make("div.what", stopTitle(stop), make("small.muted", stopSummary(stop)))));
  return watched.length > 0 && section(title, whole(watched.length), pagedList(watched, item, 5, 0));
}

const breachLines = (route) => route.breaches.map((breach) => make("p.alarm", breach));

function routePanel(route) {
  return [
    make("section",
      make("div.heading", button(".back", () => choose(null, null, "panel"), "← Whole plan"),
        button(".button.print", () => printSheets([route]), "Print this sheet")),
      make("h2.name", dot(route), route.vehicle),
      (route.description || routeDay(route)) && make("p.muted", joined(routeDay(route), route.description)),
      make("dl.figures", figureItems([
        ["Stops", whole(route.stopCount)],
        ["Out", routeHours(route)],
        ["Duration", duration(route.end - route.leave)],
        route.distance > 0 && ["Distance", length(route.distance)],
        route.waiting > 0 && ["Waiting", duration(route.waiting)],
        route.lateCount > 0 && ["Late", counted(route.lateCount, "stop"), true],
        route.overtime > 0 && ["Overtime", duration(route.overtime), true]])),
      breachLines(route)),
    route.fullest && section("Fullest load", "", route.peaks.map((peak) => make("div.fullness", make("span", percent(peak.share)), gauge(peak, route.colour)))),
    section("Stops", "", pagedList(route.steps, stepItem, 200, chosen.stop?.step.at ?? 0)),
    section("Cost by term", money(route.cost), termBars(route.costs)),
  ];
}

function planPanel() {
  const broken = routes.filter((route) => route.breaches.length);
  const remarks = [plan.aim, ...plan.remarks].filter(Boolean);
  const late = stops.filter((stop) => stop.step?.lateness > 0).sort((a, b) => b.step.lateness - a.step.lateness);
  // A stop that is chosen on the map may be in no list.
  const unlisted = chosen.stop && !unplanned.includes(chosen.stop);
  return [
    unlisted && section("Chosen stop", "", make("div.list", unservedItem(chosen.stop))),
    plan.warnings.length > 0 && section("Warnings", whole(plan.warnings.length), plan.warnings.map((text) => make("p.remark.alarm", text))),
    broken.length > 0 && section("Broken rules", counted(broken.length, "route"), pagedList(broken, (route) =>
      make("div.item", button("", () => choose(route, null, "panel"), make("div", breachLines(route)))), 10, 0)),
    section(`Unplanned ${plan.noun}s`, whole(unplanned.length), unplanned.length
      ? pagedList(unplanned, unservedItem, 10, unplanned.indexOf(chosen.stop))
      : make("p.muted", `Every ${plan.noun} is planned.`)),
    watchList("Late stops", late),
    remarks.length > 0 && section("Good to know", "", remarks.map((text) => make("p.remark.muted", `${text}.`))),
    fullnessList(),
    section("Cost by term", money(plan.cost), termBars(plan.costs)),
    watchList("Moved to another vehicle", stops.filter((stop) => stop.step?.movedFrom && stop.kind !== "delivery")),
    plan.trace.length > 1 && section("Cost over time", `${money(plan.trace[0][1])} → ${money(plan.trace.at(-1)[1])}`, traceChart()),
    make("section.muted", make("p", `Planned by Crosstown ${plan.release}.`)),
  ];
}

// On a phone the panel is out of sight, so a bar says what is chosen and leads to it.
function showShortcut() {
  const {route, stop} = chosen, target = () => byId("panel").querySelector(".chosen") ?? byId("panel");
  const title = stop ? stopTitle(stop) : route && make("p.clipped", dot(route), make("b", route.vehicle));
  fill(byId("shortcut"), title && [
    make("div", title, make("p.clipped.muted", stop ? stopSummary(stop) : routeSummary(route))),
    button(".button", () => target().scrollIntoView({behavior: "smooth"}), "Details")]);
}

function startPanel() {
  const panel = byId("panel");
  let previous = null;
  function show(origin) {
    const top = previous === chosen.route ? panel.scrollTop : 0;
    previous = chosen.route;
    fill(panel, chosen.route ? routePanel(chosen.route) : planPanel()).scrollTop = top;
    const item = panel.querySelector(".chosen");
    if (!item) return;
    scrollWithin(panel, item.offsetTop, item.offsetTop + item.offsetHeight);
    if (origin === "panel") item.firstChild.focus({preventScroll: true});
  }
  followers.push(show, showShortcut);
  new IntersectionObserver((changes) => (byId("shortcut").hidden = changes.at(-1).isIntersecting), {rootMargin: "0px 0px -25%"}).observe(panel);
  show();
}
