"""How long stages report to whoever is watching. By default nobody is."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from patterngraph.errors import DataWarning, worded

Advance = Callable[[int], None]


class Watcher:
    """Hears of stages and notes, and ignores them. Subclass it to show or time them."""

    @contextmanager
    def stage(self, title: str, total: int | None) -> Iterator[Advance]:
        """Span one stage. The function yielded is called, from any thread, with units done."""
        yield lambda units: None

    def note(self, message: str) -> None:
        """Hear something that a person would want to know, such as a default that was chosen."""

    def warn(self, message: str) -> None:
        """Hear a note that bears on the result. It is also a `DataWarning` at the caller's line."""
        self.note(message)
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, DataWarning, stacklevel=level)


_watcher = ContextVar("watcher", default=Watcher())  # noqa: B039 - it has no state


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send the stages and notes of everything inside the block to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def pass_on() -> Callable[[], object]:
    """A function that makes the present watcher that of the thread in which it is called."""
    return partial(_watcher.set, _watcher.get())


@contextmanager
def stage(title: str, total: int | None = None) -> Iterator[Advance]:
    with _watcher.get().stage(title, total) as advance:
        yield advance


def note(message: str) -> None:
    _watcher.get().note(worded(message))


def warn(message: str) -> None:
    _watcher.get().warn(worded(message))


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "case"), counted(1050, "case")
    ('1 case', '1,050 cases')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def gigabytes(n_bytes: float) -> str:
    return f"{n_bytes / 2**30:.1f} GB"
