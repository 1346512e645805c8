"""A relay on loopback between a client and the tests' Neo4j, at which faults can be timed."""

import socket
import threading
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # Bolt's message, as a chunk


class Line:
    """One connection."""

    def __init__(self, client, server):
        self.client, self.server, self.is_mute = client, server, False
        self.answered, self.flows = threading.Event(), threading.Event()
        self.flows.set()  # while it is clear, both ends stay open and hear nothing

    def cut(self):
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def lose_answer(self, data):
        """Let the server carry out a message, and cut the line before the client hears of that."""
        self.is_mute = True
        self.server.sendall(data)
        self.answered.wait(30)
        self.cut()


class Relay:
    """`on_message(line, data)` sees what the client sends, which goes on unless the line is cut.

    `edit(data)` may change what is sent either way, but not its length.
    """

    def __init__(self, address, on_message=lambda line, data: None, edit=lambda data: data):
        self._edit, self._is_silent = edit, False
        parts = urlsplit(address.uri)
        self._target, self._on_message = (parts.hostname, parts.port), on_message
        self._listener, self.lines = socket.create_server(("127.0.0.1", 0)), []
        self.address = replace(address, uri=f"bolt://127.0.0.1:{self._listener.getsockname()[1]}")
        _in_background(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        for line in self.lines:
            line.cut()
            line.flows.set()
            line.client.close()
            line.server.close()

    def fall_silent(self):
        """As if the client's machine had vanished."""
        self._is_silent = True
        for line in self.lines:
            line.flows.clear()

    def wake(self):
        self._is_silent = False
        for line in self.lines:
            line.flows.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                try:
                    line = Line(client, socket.create_connection(self._target))
                except OSError:
                    client.close()
                    continue
                for end in (line.client, line.server):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.lines.append(line)
                if self._is_silent:
                    line.flows.clear()
                _in_background(self._ask, line)
                _in_background(self._answer, line)

    def _ask(self, line):
        with suppress(OSError):
            while data := line.client.recv(1 << 20):
                self._on_message(line, data)
                line.flows.wait()
                line.server.sendall(self._edit(data))
        line.flows.wait()
        line.cut()

    def _answer(self, line):
        with suppress(OSError):
            while (data := line.server.recv(1 << 20)) and not line.is_mute:
                line.flows.wait()
                line.client.sendall(self._edit(data))
        line.answered.set()
        line.flows.wait()
        line.cut()


def _in_background(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()
