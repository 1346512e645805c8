"""Notes and progress on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from patterngraph.progress import Advance, Watcher
from patterngraph.sequences.notation import visible

TICK = 0.1
QUIET = 0.5  # seconds before a stage shows on a terminal
LOG_QUIET, LOG_EVERY = 3, 15  # and in a log


def say(message: str) -> None:
    print("\n".join(map(visible, message.split("\n"))), file=sys.stderr, flush=True)


@dataclass
class _Stage:
    title: str
    total: int | None
    done: int = 0
    began: float = field(default_factory=time.monotonic)

    def advance(self, units: int) -> None:
        self.done += units

    def __str__(self) -> str:
        count = f" {self.done:,}" if self.done else ""
        if self.total:
            filled = 20 * self.done // self.total
            count = f" {'━' * filled}{'╌' * (20 - filled)} {100 * self.done // self.total}%"
        return f"{visible(self.title)}{count} ({time.monotonic() - self.began:.0f} s)"


class ConsoleWatcher(Watcher):
    """A stage shows once it takes a while: as one live line on a terminal, or as log lines."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._lock = threading.Lock()

    def note(self, message: str) -> None:
        with self._lock:
            self._overwrite("")
            say(visible(message))

    def warn(self, message: str) -> None:
        self.note(message)

    @contextmanager
    def stage(self, title: str, total: int | None) -> Iterator[Advance]:
        stage, ended = _Stage(title, total), threading.Event()
        painter = threading.Thread(target=self._paint, args=(stage, ended), daemon=True)
        painter.start()
        try:
            yield stage.advance
        finally:
            ended.set()
            painter.join()

    def _paint(self, stage: _Stage, ended: threading.Event) -> None:
        pause, every = (QUIET, TICK) if self._is_terminal else (LOG_QUIET, LOG_EVERY)
        while not ended.wait(pause):
            pause = every
            with self._lock:
                if self._is_terminal:
                    self._overwrite(str(stage))
                else:
                    say(str(stage))
        self._overwrite("")

    def _overwrite(self, line: str) -> None:
        if self._is_terminal:  # with wrapping off, so that a narrow window keeps it to one line
            print(f"\r\x1b[K\x1b[?7l{line}\x1b[?7h", end="", file=sys.stderr, flush=True)
