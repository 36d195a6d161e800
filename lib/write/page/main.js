// The header, the days, the search, and the page's address, which names the chosen vehicle and day.

function showHeader() {
  const late = routes.reduce((count, route) => count + route.lateCount, 0);
  const distance = routes.reduce((sum, route) => sum + route.distance, 0);
  document.title = joined(plan.name, "Crosstown plan");
  fill(byId("name"), plan.name || "Routes");
  if (planDate) byId("name").previousElementSibling.append(` · ${planDate}`);
  fill(byId("figures"), figureItems([
    ["Cost", money(plan.cost)],
    ["Routes", whole(routes.length)],
    [`${plan.noun === "order" ? "Orders" : "Stops"} served`, whole(plan.served)],
    ["Unplanned", whole(unplanned.length), unplanned.length > 0],
    late > 0 && ["Late", whole(late), true],
    distance > 0 && ["Distance", length(distance)],
    (plan.metric || plan.waiting > 0) && ["Waiting", duration(plan.waiting)],
    ["Longest route", duration(plan.makespan)],
  ]));
}

// A legend lists only what this plan has.
function trimLegends() {
  const present = new Set(routes.flatMap((route) => route.steps.map((step) => step.kind)));
  if (sites.length) present.add("site");
  if (stops.some((stop) => stop.standIn)) present.add("option");
  for (const item of document.querySelectorAll("[data-for]")) item.hidden = !item.dataset.for.split(" ").some((kind) => present.has(kind));
}

function startDays() {
  const count = (day) => routes.reduce((sum, route) => sum + (day === null || route.day === day ? route.stopCount : 0), 0);
  const choices = [...days, null], tabs = choices.map((day) => button(".button", () => {
    showDay(day);
    choose(null, null, "days");
  }, day === null ? "All days" : dayName(day), " ", make("span.muted", counted(count(day), "stop"))));
  fill(byId("days"), tabs).hidden = false;
  followers.push(() => tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", choices[i] === shown.day)));
}

// Vehicles and stops whose id is the text, then those that have it in their id or their own columns.
function findMatches(text, most) {
  const equal = [], partial = [];
  function consider(thing, id, others) {
    if (id.toLowerCase() === text) equal.push(thing);
    else if (partial.length < most && [id, ...others].some((words) => words?.toLowerCase().includes(text))) partial.push(thing);
  }
  for (const route of routes) consider(route, route.vehicle, [route.description]);
  for (const stop of stops) consider(stop, stop.id, stop.cells);
  return [...equal, ...partial].slice(0, most);
}

function startSearch() {
  const field = byId("search"), list = byId("matches");
  function matchElement(match) {
    const isRoute = Boolean(match.steps);
    return button("", () => {
      list.hidden = true;
      if (isRoute) choose(match, null, "search");
      else chooseStop(match, "search");
    }, isRoute ? make("p.clipped", dot(match), make("b", match.vehicle)) : stopTitle(match),
       make("p.clipped.muted", isRoute ? routeSummary(match) : stopSummary(match)));
  }
  field.oninput = field.onfocus = () => {
    const text = field.value.trim().toLowerCase(), matches = text ? findMatches(text, 8) : [];
    fill(list, matches.length ? matches.map(matchElement) : make("p.muted", "Nothing matches.")).hidden = !text;
  };
  field.onkeydown = (event) => {
    if (event.key === "Enter") list.querySelector("button")?.click();
  };
  addEventListener("pointerdown", (event) => {
    if (!event.target.closest(".search")) list.hidden = true;
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    if (list.hidden) choose(null, null, "keyboard");
    list.hidden = true;
  });
}

function followAddress() {
  function read() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const day = days.length > 1 ? days.find((one) => isoDate(one) === asked.get("date")) : undefined;
    if (day !== undefined) showDay(day);
    choose(routes.find((route) => route.vehicle === asked.get("vehicle") && route.day === (day ?? route.day)) ?? null, null, "address");
  }
  function write() {
    const day = days.length > 1 ? chosen.route?.day ?? shown.day : null;
    const parts = [chosen.route && ["vehicle", chosen.route.vehicle], day !== null && ["date", isoDate(day)]];
    history.replaceState(null, "", `#${new URLSearchParams(parts.filter(Boolean))}`);
  }
  if (location.hash || days.length > 1) read();
  addEventListener("hashchange", read);
  followers.push(write);
}

readTheme();
showHeader();
trimLegends();
if (days.length > 1) startDays();
byId("map").hidden = !known.length;
byId("timeline").hidden = !routes.length;
document.querySelector("main").classList.toggle("mapless", !known.length);
if (routes.length) startTimeline();
if (known.length) startMap();
startPanel();
startSheets();
startSearch();
followAddress();
matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  readTheme();
  choose(chosen.route, chosen.stop, "theme");
};
