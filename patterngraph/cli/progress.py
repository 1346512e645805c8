"""Notes and progress on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn

from patterngraph.progress import Advance, Watcher
from patterngraph.sequences.notation import visible

QUIET, TICK = 0.5, 0.1  # seconds before a stage shows on a terminal, and between its updates
LOG_QUIET, LOG_TICK = 3, 15  # and in a log


def say(message: str) -> None:
    print("\n".join(map(visible, message.split("\n"))), file=sys.stderr, flush=True)


@dataclass
class _Stage:
    title: str
    total: int | None
    done: int = 0
    began: float = field(default_factory=time.monotonic)
    ended: threading.Event = field(default_factory=threading.Event)

    def advance(self, units: int) -> None:
        self.done += units

    def __str__(self) -> str:
        if self.total:
            count = f" {self.done / self.total:.0%}"
        else:
            count = f" {self.done:,}" if self.done else ""
        return f"{visible(self.title)}{count} ({time.monotonic() - self.began:.0f} s)"


class ConsoleWatcher(Watcher):
    """A stage shows once it takes a while: as a bar on a terminal, or as lines in a log."""

    def __init__(self) -> None:
        self._show = _draw_bar if sys.stderr.isatty() else _log
        self._showing = threading.Lock()  # of two stages at once, only the first shows

    def note(self, message: str) -> None:
        say(visible(message))

    def warn(self, message: str) -> None:
        self.note(message)

    @contextmanager
    def stage(self, title: str, total: int | None) -> Iterator[Advance]:
        stage = _Stage(title, total)
        if not self._showing.acquire(blocking=False):
            yield stage.advance
            return
        thread = threading.Thread(target=self._show, args=[stage], daemon=True)
        thread.start()
        try:
            yield stage.advance
        finally:
            stage.ended.set()
            thread.join()
            self._showing.release()


def _log(stage: _Stage) -> None:
    pause = LOG_QUIET
    while not stage.ended.wait(pause):
        say(str(stage))
        pause = LOG_TICK


def _draw_bar(stage: _Stage) -> None:
    if stage.ended.wait(QUIET):
        return

    columns = BarColumn(20), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(str(stage), total=stage.total)
        while not stage.ended.wait(TICK):
            bar.update(task, description=str(stage), completed=stage.done)
