"""Using Polars in a forked process, such as a worker of `multiprocessing.Pool`.

A fork copies Polars' thread pool without its threads, and the first call then waits for ever. So
such a process has a fresh interpreter make those calls. That one ends when its pipe is closed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, cast

from patterngraph.errors import PatternGraphError
from patterngraph.progress import Watcher, note, warn, watching


class _Deputy:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: bytes) -> Any:
        with self._lock:
            process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
            assert process.stdin and process.stdout  # noqa: PT018
            self._process = None  # after a call that is cut off, its answers would be out of step
            try:
                process.stdin.write(request)
                process.stdin.flush()
                answer = pickle.load(process.stdout)
            except EOFError, BrokenPipeError:
                raise PatternGraphError("The process that runs Polars for this one died.") from None
            self._process = process
            return answer


_deputy: _Deputy | None = None


def _after_fork() -> None:
    global _deputy
    _deputy = _Deputy() if "polars" in sys.modules else None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def needs_deputy() -> bool:
    return _deputy is not None


def with_polars[Outcome](function: Callable[..., Outcome], *arguments: Any) -> Outcome:
    """Call a function that may use Polars. Where `needs_deputy()`, all of it is pickled."""
    if _deputy is None:
        return function(*arguments)
    messages, outcome, error = _deputy.ask(pickle.dumps((os.getcwd(), function, arguments)))
    for tell, message in messages:
        tell(message)
    if error:
        raise error
    return cast(Outcome, outcome)


class _Recorder(Watcher):
    def __init__(self) -> None:
        self.messages: list[tuple[Callable[[str], None], str]] = []

    def note(self, message: str) -> None:
        self.messages.append((note, message))

    def warn(self, message: str) -> None:
        self.messages.append((warn, message))


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    while True:
        try:
            folder, function, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        recorder, outcome, error = _Recorder(), None, None
        try:
            os.chdir(folder)
            with watching(recorder):
                outcome = function(*arguments)
        except Exception as raised:
            error = raised
        pickle.dump((recorder.messages, outcome, error), sys.stdout.buffer)
        sys.stdout.buffer.flush()
