// Building blocks. They add text only through append(), so a user's words are never read as markup.

const byId = (id) => document.getElementById(id);

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(2)) if (child) parent.append(child);
  return parent;
}

// make("p.muted", "text", child, [more]); children that are false or empty are skipped.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, ...children);
}

function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

const button = (classes, onclick, ...children) => Object.assign(make(`button${classes}`, ...children), {onclick});
const dot = (route) => styled(make("i.dot"), {background: route.colour});

// Each figure is [name, text, whether it is bad news].
function figureItems(figures) {
  return figures.filter(Boolean).map(([name, text, alarm]) => make("div", make("dt", name), make(alarm ? "dd.alarm" : "dd", text)));
}

// A long list a page at a time, opened at the page of item `shown`.
function pagedList(items, itemElement, pageSize, shown) {
  const list = make("div.list");
  function open(first) {
    const end = Math.min(first + pageSize, items.length);
    const turn = (label, to, possible) => Object.assign(button(".button", () => open(to), label), {disabled: !possible});
    const pager = items.length > pageSize && make("div.pager.heading",
      turn("Previous", first - pageSize, first > 0),
      make("span.muted", `${whole(first + 1)}–${whole(end)} of ${whole(items.length)}`),
      turn("Next", end, end < items.length));
    fill(list, pager, items.slice(first, end).map(itemElement));
  }
  open(Math.floor(Math.max(shown, 0) / pageSize) * pageSize);
  return list;
}

// Scrolls one box as little as shows the range. scrollIntoView would move a phone's whole page.
function scrollWithin(box, top, bottom) {
  box.scrollTop = Math.min(top, Math.max(box.scrollTop, bottom - box.clientHeight));
}

// With no title, hides the tip.
function showTip(event, title, text) {
  const tip = byId("tip");
  tip.hidden = !title || event.pointerType === "touch";
  if (tip.hidden) return;
  fill(tip, make("b", title), make("p.muted", text));
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
}

const hideTip = () => showTip(null, null);

// The style sheet's variables, for canvases.
const theme = {};
function readTheme() {
  const style = getComputedStyle(document.documentElement);
  for (const name of ["land", "card", "ink", "muted", "line", "driving", "service", "waiting", "late", "reload", "break", "shift", "row",
                      "highway", "street", "path", "water", "shore"])
    theme[name] = style.getPropertyValue(`--${name}`).trim();
}

// Clears a canvas and returns a pen that draws sharply in CSS pixels.
function penFor(canvas, width, height) {
  const ratio = Math.min(devicePixelRatio, 2);
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  return pen;
}
