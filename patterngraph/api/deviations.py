"""Deviations as Python objects."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, overload

lazy import numpy as np

from patterngraph.api.queries import fetchable
from patterngraph.errors import InputError, NotFoundError
from patterngraph.options.reading import ReadOptions
from patterngraph.options.shaping import ShapingOptions
from patterngraph.progress import counted
from patterngraph.tables import Row, Tabular
lazy from patterngraph.analysis.deviations.histories import running_among, with_histories
lazy from patterngraph.analysis.deviations.profile import Profile
lazy from patterngraph.analysis.deviations.reasons import Reasons
lazy from patterngraph.analysis.deviations.waits import Waits
lazy from patterngraph.compiled import Array
lazy from patterngraph.export.deviations import draw_case, draw_deviations, slow_sentence
lazy from patterngraph.pipeline.sources import Load, read_beside
lazy from patterngraph.readers.source import Source
lazy from patterngraph.sequences.database import Database
lazy from patterngraph.sequences.weights import weight_of

NAMED = 0.05  # the score from which a case's worst step is named
SHOWN = 15  # cases


class Deviation(NamedTuple):
    sequence: str  # the case's id
    score: float  # from 0 to 1
    deviates: bool
    kind: str | None  # of its worst step, as are the next three
    item: str | None
    at: int | None
    reason: str | None
    running: bool
    slow: str | None  # a sentence on a step that took far longer than usual


class Deviations(Sequence[Deviation], Tabular):
    """A `Deviation` for each case, the oddest first."""

    def __init__(
        self,
        profile: Profile,
        new: Database | None = None,
        running: bool = False,
        only: Array | None = None,
    ) -> None:
        self._profile, self._reasons = profile, Reasons(profile)
        if new is None and not running:
            self._database, self._running, self._scored = (
                profile.database,
                profile.is_running,
                profile.own if only is None else profile.among(only),
            )
        else:
            own = profile.database, np.arange(len(profile.database))
            self._database, twins = own if new is None else with_histories(profile.database, new)
            if running:
                self._running = np.ones(len(self._database), bool)
            else:
                self._running = running_among(self._database, profile.database)
            self._scored = profile.score(self._database, self._running, twins)
        self.scores = self._scored.scores[self._scored.traces.merged_into]  # in the input's order
        self._order = np.argsort(-self.scores, stable=True)
        self.n_cases = self._database.total_weight
        self.n_deviating = weight_of(self.scores > 0.5, self._database.weights)

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, index: int) -> Deviation: ...
    @overload
    def __getitem__(self, index: slice) -> list[Deviation]: ...
    def __getitem__(self, index: int | slice) -> Deviation | list[Deviation]:
        if isinstance(index, slice):
            return [*map(self._at, self._order[index].tolist())]
        return self._at(int(self._order[index]))

    def __repr__(self) -> str:
        return f"<Deviations: {self.n_deviating:,} of {counted(self.n_cases, 'case')}>"

    def __str__(self) -> str:
        return self.to_text()

    @property
    def share(self) -> float:
        """Of the cases, those that deviate."""
        return self.n_deviating / max(self.n_cases, 1)

    def of(self, case: object) -> Deviation:
        """That of the case with this id."""
        return self._at(position_of(self._database, case))

    def explain(self, case: object) -> str:
        """The case's events, with its worst step and any slow one marked."""
        position = position_of(self._database, case)
        return draw_case(
            self._at(position)._asdict(), self._database, position, self._slow.get(position)
        )

    @staticmethod
    def odd_among(profile: Profile, cases: Array) -> list[Row | None]:
        """For each of some of the log's cases, its row if it deviates or has a very slow step."""
        found = Deviations(profile, only=cases)
        return [
            found._at(at)._asdict() if found.scores[at] > 0.5 or at in found._slow else None
            for at in cases.tolist()
        ]

    def rows(self) -> Iterator[Row]:
        return (each._asdict() for each in self)

    @property
    def columns(self) -> Sequence[str]:
        return Deviation._fields

    def to_text(self, count: int = SHOWN) -> str:
        """For a terminal: the oddest cases that deviate, and then the slowest steps."""
        odd = self[: min(count, int(np.count_nonzero(self.scores > 0.5)))]
        slow = sorted(self._slow, key=lambda position: -self._slow[position].took)
        rows = (
            [each._asdict() for each in odd],
            [self._at(at)._asdict() for at in slow[: count // 3]],
        )
        counts = self.n_deviating, len(slow), int(self._running.sum())
        return draw_deviations(*rows, self.n_cases, *counts)

    def _at(self, position: int) -> Deviation:
        score, database, step = float(self.scores[position]), self._database, None
        if score >= NAMED:
            step = self._reasons.worst_step(self._scored, database, position)
        (kind, item, at, reason), wait = step or (None, None, None, None), self._slow.get(position)
        return Deviation(
            database.cases[position],
            score,
            score > 0.5,
            kind,
            item,
            at,
            reason,
            bool(self._running[position]),
            slow_sentence(wait, bool(database.time_unit)) if wait else None,
        )

    @cached_property
    def _slow(self) -> dict[int, Any]:
        log, database, alphabet = self._profile.database, self._database, self._profile.alphabet
        if log.times is None or not log.has_clock_of(database):
            return {}
        known = Waits(log, alphabet)
        return (known if database is log else Waits(database, alphabet)).slowest(*known.usual())


def position_of(database: Database, case: object) -> int:
    try:
        return list(database.cases).index(str(case))
    except ValueError:
        example = f" An id looks like {database.cases[0]!r}." if len(database) else ""
        raise NotFoundError(f"There is no case {str(case)!r}.{example}") from None


def find_deviations(
    source: Source,
    file: Source | None,
    running: bool,
    given: Mapping[str, Any],
    load: Load | None = None,
) -> Deviations:
    sources = [fetchable(each) for each in (source, file) if each is not None]
    log, *new = read_beside(sources, ReadOptions.of(given), ShapingOptions.of(given), load)
    if not len(log):
        raise InputError("No case is left to learn from.")
    return Deviations(Profile(log), new[0] if new else None, running)
