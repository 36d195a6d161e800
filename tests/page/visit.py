"""A planner's visit to the pages that page.bats has written."""

from chromium import Browser

SCRIPT = "</script><script>document.title='run'</script>"
MAP, CHOSEN = "#map canvas", '.lane[aria-pressed="true"] .clipped'
FIRST_ROUTE, SECOND_ROUTE = "2f6fe4", "f08a12"
WAITING, LATE, RELOAD, BREAK = "f0b429", "d42a35", "16a07a", "b45fd9"
WATER, MAIN_ROAD, INK = "cbe2f4", "e6dcc3", "18202c"

RECORD_LABELS = """{
  const pens = CanvasRenderingContext2D.prototype, fillText = pens.fillText;
  window.labels = new Set();
  pens.fillText = function (text, ...where) { labels.add(text); fillText.call(this, text, ...where); };
}"""

# The points of a canvas that have the colour at full strength, on the screen.
FIND_COLOUR = """{
  const pixels = new DataView(it.getContext("2d").getImageData(0, 0, it.width, it.height).data.buffer);
  const box = it.getBoundingClientRect(), found = [];
  for (let i = 0; i < it.width * it.height; i++)
    if (pixels.getUint32(4 * i) === 0xCOLOURff) found.push([box.x + i % it.width, box.y + i / it.width]);
  return found;
}"""


def painted(page, selector, colour):
    # A plan that draws slowly, as on a busy machine, is drawn again only after a pause.
    while page.each(MAP, "it.style.transform") != [""]:
        pass
    return page.each(selector, FIND_COLOUR.replace("COLOUR", colour))[0]


def middle(points):
    return [sum(axis) / len(points) for axis in zip(*points, strict=True)]


def lowest(points):
    return points[-1][0], points[-1][1] - 2


def check_overview(page):
    assert page.each("header dd")[1:5] == ["2", "4", "1", "1"]
    assert page.each("#rows .clipped") == ["east & west", "<i>south</i>"]
    assert page.each(".item")[0].split()[1:3] == ["piano", "capacity:"]
    assert page.each(".item")[1].endswith("2 h 21 min late")
    assert page.each(".bars span")[2:4] == ["Vehicles", "50.00"]
    for colour in WAITING, LATE, RELOAD:
        assert painted(page, "#rows .lane:first-child canvas", colour)
        assert not painted(page, "#rows .lane:last-child canvas", colour)
    # The last stop is east of the date line, and so on the right.
    assert middle(painted(page, MAP, FIRST_ROUTE))[0] > middle(painted(page, MAP, SECOND_ROUTE))[0]


def check_pan_and_zoom(page):
    x, y = lowest(painted(page, MAP, SECOND_ROUTE))
    page.drag(x, y, 40, -100)
    moved = lowest(painted(page, MAP, SECOND_ROUTE))
    assert abs(moved[0] - x - 40) < 2 and abs(moved[1] - y + 100) < 2
    assert not page.each(CHOSEN)
    scale = page.each("#scale")
    page.mouse("Wheel", *moved, deltaX=0, deltaY=-200)
    page.mouse("Wheel", *moved, deltaX=0, deltaY=-200)
    assert abs(lowest(painted(page, MAP, SECOND_ROUTE))[1] - moved[1]) < 8
    assert page.each("#scale") != scale
    page.click("#zoom-fit")


def check_choosing(page):
    page.drag(*lowest(painted(page, MAP, SECOND_ROUTE)))
    assert page.each(CHOSEN) == page.each(".name") == ["<i>south</i>"]
    assert page.each(".chosen b") == ["Wairiki"]
    assert not painted(page, MAP, FIRST_ROUTE)
    page.click("#rows .clipped")
    assert page.each(".item b") == [SCRIPT, "=1+1", "Naqara"]
    assert painted(page, MAP, FIRST_ROUTE) and not painted(page, MAP, SECOND_ROUTE)
    page.click("#search")
    page.call("Input.insertText", text="ONERROR")
    page.click("#matches button")
    assert page.each(".chosen dt")[0] == "<b>note</b>"
    assert page.each(".chosen dd")[:2] == ["<img src=x onerror=\"document.title='run'\">", "10:00–10:10"]


def check_sheets(page):
    page.call("Page.printToPDF")
    assert page.each(".sheet h1") == ["east & west"]
    assert page.each(".sheet b") == [SCRIPT, "=1+1", "Naqara"]
    assert "10:00" in page.each(".sheet tbody tr")[2]
    page.click(".back")
    page.call("Page.printToPDF")
    assert page.each(".sheet h1") == ["east & west", "<i>south</i>"]


def check_phone(page):
    assert page.value("document.documentElement.scrollWidth") == 360
    x, y = lowest(painted(page, MAP, SECOND_ROUTE))
    page.touch("Start", (x, y))
    page.touch("End")
    assert page.each("#shortcut b") == ["Wairiki"]
    scale = page.each("#scale")
    page.touch("Start", (160, y - 50), (200, y - 50))
    page.touch("Move", (80, y - 50), (280, y - 50))
    page.touch("End")
    painted(page, MAP, SECOND_ROUTE)
    assert page.each("#scale") != scale


def check_no_coordinates(page):
    assert page.each("#map, #timeline, #panel", "it.offsetHeight > 0") == [False, True, True]
    assert page.each("#panel h2") == ["Unplanned stops", "Cost by term", "Cost over time"]
    assert page.each("#panel .heading .number")[-1].endswith("→ 1,700.00")
    assert "1,700" in page.each(".chart text", "it.textContent")


def check_remarks(page):
    remarks = page.each(".remark")
    assert remarks[0] == "<b>mind</b> the gap"
    for words in "partly an estimate", "what 15 km cost", 'unread: "<b>note</b>"':
        assert any(words in remark for remark in remarks), words
    assert "Waiting" in page.each("header dt", "it.textContent")


def check_bad_position(page):
    # The stop at 0, 0 is half the world away, and must not shrink the routes to a speck.
    assert page.each("#scale")[0] in {"2 km", "5 km", "10 km"}, page.each("#scale")
    page.click(".item button")
    assert page.each(".chosen .what b") == ["piano"]
    assert "Position" not in page.each(".chosen dt")


def check_days(page):
    assert page.each("header dd")[2:4] == ["4", "2"]
    assert page.each(".item b:not(.alarm)") == ["sofa", "safe or vault"]
    assert page.each("#days button") == ["Mon 4 Jan 3 stops", "Tue 5 Jan 2 stops", "All days 5 stops"]
    assert page.each("#rows .full") == ["30%"]
    assert painted(page, "#rows canvas", BREAK) and not painted(page, "#rows canvas", RELOAD)
    monday = middle(painted(page, MAP, FIRST_ROUTE))
    page.click("#days button:nth-child(2)")
    assert page.each(".fullness .number") == ["8 of 10"]
    assert painted(page, "#rows canvas", RELOAD)
    assert middle(painted(page, MAP, FIRST_ROUTE))[1] > monday[1] + 50
    page.call("Page.printToPDF")
    assert page.each(".sheet h1") == ["van Tue 2027-01-05"]
    page.click("#days button:last-child")
    assert page.each("#rows .clipped") == ["Mon 4 Jan van", "Tue 5 Jan van"]
    assert all(tick < "11:00" for tick in page.each("#axis div span"))


def check_pairs_and_groups(page):
    page.click("#days button:nth-child(2)")
    page.click("#search")
    page.call("Input.insertText", text="parcel")
    page.click("#matches button")
    assert page.value("location.hash") == "#vehicle=van&date=2027-01-04"
    assert page.each('#days [aria-pressed="true"]') == ["Mon 4 Jan 3 stops"]
    assert page.each(".chosen .clipped") == ["parcel 1 Near Road"]
    page.click(".chosen .link")
    assert page.each(".chosen small") == ["delivery from stop 1"]
    page.value("document.getElementById('search').value = ''")
    page.click("#search")
    page.call("Input.insertText", text="home")
    page.click("#matches button")
    assert page.each(".chosen small") == ["Not needed: locker is served instead"]


def check_streets(page):
    assert page.each("#credit") == ["© OpenStreetMap contributors"]
    assert painted(page, MAP, WATER) and painted(page, MAP, MAIN_ROAD)
    assert page.each("#panel h2")[:4] == ["Warnings", "Unplanned stops", "Fullest load", "Cost by term"]
    page.value(RECORD_LABELS)
    # A chosen route's numbers may take the room of a place's name, so it is first drawn without them.
    page.mouse("Wheel", *middle(painted(page, MAP, MAIN_ROAD)[:1]), deltaX=0, deltaY=-10)
    painted(page, MAP, MAIN_ROAD)
    page.click("#search")
    page.call("Input.insertText", text="10 Smith & Sons")
    page.click("#matches button")
    x, y = middle(painted(page, MAP, INK)[:1])
    for _ in range(2):
        page.mouse("Wheel", x, y, deltaX=0, deltaY=-200)
        painted(page, MAP, INK)
    labels = page.value("[...labels]")
    assert "Millbrook" in labels and "Smith & Sons <Yard>" in labels, labels


def visit(page, path, width, *checks):
    page.open(path, width, 640)
    for check in checks:
        check(page)
    assert page.value("document.title").endswith("Crosstown plan")
    page.check_quiet()


with Browser() as browser:
    visit(browser, "plan.html", 1280, check_overview, check_pan_and_zoom, check_choosing, check_sheets)
    visit(browser, "plan.html", 360, check_phone)
    visit(browser, "odd.html", 1280, check_remarks, check_bad_position)
    visit(browser, "matrix.html", 1280, check_no_coordinates)
    visit(browser, "week.html", 1280, check_days, check_pairs_and_groups)
    visit(browser, "town.html", 1280, check_streets)
