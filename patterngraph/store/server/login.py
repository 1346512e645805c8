"""An address that leads once to another, which holds the password.

A file would keep the password off the screen and the process list too, but a web browser in a
sandbox may not read files in hidden folders. So a small process answers one request, and ends.
"""

import secrets
import subprocess
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from patterngraph.store.server.processes import DETACHED
from patterngraph.store.server.settings import HOST

MINUTES = 5  # for which an unused link works


def link_to(target: str) -> str:
    command = [sys.executable, "-P", "-m", __name__]
    child = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        **DETACHED,
    )
    assert child.stdin
    assert child.stdout
    with child.stdin, child.stdout:
        print(target, file=child.stdin, flush=True)
        link = str(child.stdout.readline().strip())
    threading.Thread(target=child.wait, daemon=True).start()
    return link


def _serve(target: str) -> None:
    path, unused, is_over = f"/{secrets.token_urlsafe(16)}", threading.Lock(), threading.Event()

    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (
                secrets.compare_digest(self.path.encode(), path.encode()) and unused.acquire(False)
            ):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.SEE_OTHER)
            self.send_header("Location", target)
            self.send_header("Cache-Control", "no-store")
            self.send_header("Content-Length", "0")
            self.end_headers()
            is_over.set()

    with ThreadingHTTPServer((HOST, 0), Redirect) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"http://{HOST}:{server.server_port}{path}", flush=True)
        is_over.wait(60 * MINUTES)
        server.shutdown()


if __name__ == "__main__":
    _serve(input())
