// The header, the search, and the page's address, which names the chosen vehicle.

function showHeader() {
  const late = routes.reduce((count, route) => count + route.lateCount, 0);
  const distance = routes.reduce((sum, route) => sum + route.distance, 0);
  document.title = joined(plan.name, "Crosstown plan");
  fill(byId("name"), plan.name || "Routes");
  if (planDate) byId("name").previousElementSibling.append(` · ${planDate}`);
  fill(byId("figures"), figureItems([
    ["Cost", money(plan.cost)],
    ["Routes", whole(routes.length)],
    ["Stops served", whole(stops.length - unplanned.length)],
    ["Unplanned", whole(unplanned.length), unplanned.length > 0],
    late > 0 && ["Late", whole(late), true],
    distance > 0 && ["Distance", length(distance)],
    plan.waiting > 0 && ["Waiting", duration(plan.waiting)],
    ["Longest route", duration(plan.makespan)],
  ]));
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
    const vehicle = new URLSearchParams(location.hash.slice(1)).get("vehicle");
    choose(routes.find((route) => route.vehicle === vehicle) ?? null, null, "address");
  }
  if (location.hash) read();
  addEventListener("hashchange", read);
  followers.push(() => history.replaceState(null, "", `#${chosen.route ? new URLSearchParams({vehicle: chosen.route.vehicle}) : ""}`));
}

readTheme();
showHeader();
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
