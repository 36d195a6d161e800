"""Drives Chromium through its debugging pipe, with real mouse, touch and key events."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile

PROGRAM = shutil.which("chromium-headless-shell") or "chromium"
# Chromium's sandbox needs rights that containers lack. The pipe is on descriptors 3 and 4.
LAUNCH = (
    'exec "$@" --headless --no-sandbox --disable-gpu --disable-background-networking'
    " --remote-debugging-pipe 3<&0 4>&1 >/dev/null"
)
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        command = ["sh", "-c", LAUNCH, "sh", PROGRAM, f"--user-data-dir={self.profile.name}"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.events, self.session = b"", [], {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        return self

    def __exit__(self, *failure):
        self.process.stdin.close()
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=1280, height=800, scale=1):
        screen = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": width < 600}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        self.events.clear()
        self.call("Page.navigate", url=pathlib.Path(path).resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def check_quiet(self):
        """The page has had no error, and has loaded nothing but itself."""
        assert not self.seen("Runtime.exceptionThrown"), self.seen("Runtime.exceptionThrown")
        assert not [log for log in self.seen("Log.entryAdded") if log["entry"]["level"] == "error"]
        assert len(self.seen("Network.requestWillBeSent")) == 1

    def value(self, expression):
        """Of a JavaScript expression, once the page has been drawn."""
        code = f"{TWO_FRAMES}.then(() => {expression})"
        reply = self.call("Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, expression="it.innerText"):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {expression})")

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)

    def drag(self, x, y, dx=0, dy=0):
        self.mouse("Pressed", x, y, button="left", clickCount=1)
        self.mouse("Moved", x + dx, y + dy, button="left")
        self.mouse("Released", x + dx, y + dy, button="left", clickCount=1)

    def click(self, selector):
        self.value(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        box = self.each(selector, "it.getBoundingClientRect().toJSON()")[0]
        self.drag(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def touch(self, kind, *points):
        touches = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self.call("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=touches)
