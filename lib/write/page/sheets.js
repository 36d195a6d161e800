// Printing the drivers' sheets, which sheet.c has written.

// What a button asked for. The browser's own Print takes the chosen route, else those that are shown.
let requestedSheets = null;

function printSheets(printed) {
  requestedSheets = printed;
  print();
}

function startSheets() {
  const sources = document.querySelectorAll(".sheet-source"), all = byId("print-all");
  addEventListener("beforeprint", () => {
    const printed = requestedSheets ?? (chosen.route ? [chosen.route] : shown.routes);
    byId("sheets").innerHTML = printed.map((route) => sources[route.index].textContent).join("");
  });
  addEventListener("afterprint", () => (requestedSheets = null));
  Object.assign(all, {onclick: () => printSheets(shown.routes), disabled: !routes.length});
  followers.push(() => fill(all, shown.day === null ? "Print all sheets" : "Print the day's sheets"));
}
