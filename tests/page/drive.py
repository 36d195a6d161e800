"""A driver's look at the pages that drivers.bats has written."""

import base64
import re

from chromium import Browser

PAPERS = {"A4": (8.27, 11.69), "Letter": (8.5, 11)}


def check_phone(page):
    page.open("drivers/red.html", 360, 640)
    assert page.value("document.scripts.length + document.images.length") == 0
    assert page.value("document.documentElement.scrollWidth") == 360
    first = "tbody tr:nth-child(2) a:not(.apple)"
    assert page.each(first) == ["Navigate", "Call"]
    for box in page.each(first, "it.getBoundingClientRect().toJSON()"):
        assert box["height"] >= 44 and box["bottom"] < 640, box
    assert set(page.each(".apple", "it.offsetHeight")) == {0}
    assert '<img src=x onerror="alert(1)">' in page.each(".order")[1]
    page.check_quiet()


def check_paper(page, path):
    page.open(path)
    for name, (width, height) in PAPERS.items():
        pdf = base64.b64decode(page.call("Page.printToPDF", paperWidth=width, paperHeight=height)["data"])
        assert len(re.findall(rb"/Type /Page\b", pdf)) == 2, (path, name)
    assert len(page.each(".sheet .n", "it.textContent")) == 52  # with the start and the end


with Browser() as browser:
    check_phone(browser)
    check_paper(browser, "long/red.html")
    check_paper(browser, "long.html")
