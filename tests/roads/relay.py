#!/usr/bin/env python3
"""Stands between the product and a real routing server, and misbehaves on cue.

Usage: relay.py URL CUE... Each request takes the next cue, and the last one holds from then on. It prints
its port, and then each request's path.
"""

import http.client
import os
import signal
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

server, *cues = sys.argv[1:]


class Relay(BaseHTTPRequestHandler):
    def answer(self, status: int, body: bytes, length: int | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        self.send_header("Location", server + self.path)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        cue = cues.pop(0) if len(cues) > 1 else cues[0]
        print(self.path, flush=True)
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if cue.isdigit():
            return self.answer(int(cue), b"<html>Not now</html>")
        if cue.startswith("{"):
            return self.answer(200, cue.encode())
        if cue == "hang":
            return time.sleep(1)
        connection = http.client.HTTPConnection(server.removeprefix("http://"))
        path = self.path.replace("&key=secret", "").replace("?key=secret", "")
        connection.request(self.command, path, request or None)
        response = connection.getresponse()
        body = response.read()
        self.answer(response.status, body if cue == "pass" else body[: len(body) // 2], len(body))
        if cue.startswith("kill="):  # the real server, with an answer half sent
            os.kill(int(cue.removeprefix("kill=")), signal.SIGKILL)
            os._exit(0)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


relay = HTTPServer(("127.0.0.1", 0), Relay)
print(relay.server_port, flush=True)
relay.serve_forever()
