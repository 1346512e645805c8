"""The outcome of matching many sequences against a run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, overload

from patterngraph.compiled import Array
from patterngraph.orders.matching import Matched
from patterngraph.tables import Row, Tabular


class Match(NamedTuple):
    sequence: str  # its case id
    score: float | None  # as `deviations` gives it. A run from another miner's results has none.
    compatible: int  # how many it is compatible with
    missed: str | None  # the one that it was most expected to be compatible with, but is not
    concepts: list[str]  # the most specific compatible ones, or all


class Matches(Sequence[Match], Tabular):
    """A `Match` for each sequence, in the order of the input."""

    def __init__(
        self, cases: Sequence[str], matched: Matched, ids: list[str], scores: Array | None
    ) -> None:
        self._cases, self._matched, self._ids, self._scores = cases, matched, ids, scores

    def __len__(self) -> int:
        return len(self._cases)

    @overload
    def __getitem__(self, index: int) -> Match: ...
    @overload
    def __getitem__(self, index: slice) -> list[Match]: ...
    def __getitem__(self, index: int | slice) -> Match | list[Match]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        position = range(len(self))[index]
        count, missed, _ = self._matched.summaries[position].item()
        return Match(
            sequence=self._cases[position],
            score=None if self._scores is None else float(self._scores[position]),
            compatible=count,
            missed=self._ids[missed] if missed >= 0 else None,
            concepts=[
                self._ids[concept] for concept in self._matched.concepts.row(position).tolist()
            ],
        )

    def rows(self) -> Iterator[Row]:
        return (match._asdict() for match in self)

    @property
    def columns(self) -> Sequence[str]:
        return Match._fields
