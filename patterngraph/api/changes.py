"""The changes between two sources."""

from collections.abc import Mapping
from typing import Any

from patterngraph.analysis.changes.results import Comparison
from patterngraph.api.queries import fetchable
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.options.shaping import ShapingOptions, SideOptions
from patterngraph.tables import Table
lazy from patterngraph.analysis.changes.comparing import compare
lazy from patterngraph.export.changes import draw_changes, sentence, what
lazy from patterngraph.pipeline.sources import Load, read_beside
lazy from patterngraph.readers.source import Source

FIELDS = ("kind", "what", "before", "after", "p_value", "cases_before", "cases_after", "sentence")
SHOWN = 10


class Changes(Table):
    """A row for each significant change, the largest first."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.rare_new_activities = dict(comparison.rare)
        self.has_news = not comparison.is_same
        rows = (
            (c.kind, what(c), *c.values, c.p_value, *c.cases, sentence(comparison, c))
            for c in comparison.changes
        )
        super().__init__((dict(zip(FIELDS, row, strict=True)) for row in rows), FIELDS)

    def __str__(self) -> str:
        return self.to_text()

    def to_text(self, count: int = SHOWN) -> str:
        return draw_changes(self._comparison, count)


def find_changes(
    before: Source, after: Source | None, given: Mapping[str, Any], load: Load | None = None
) -> Changes:
    sides, reading, shaping = SideOptions.of(given), ReadOptions.of(given), ShapingOptions.of(given)
    if after is None and not (sides.before_where and sides.after_where):
        raise InputError("Give two sources, or one with --before-where and --after-where.")
    sources = [fetchable(each) for each in (before, after) if each is not None]
    logs = read_beside(sources, reading, shaping, load, (sides.before_where, sides.after_where))
    for log, side in zip(logs, ("before", "after"), strict=True):
        if not len(log):
            raise InputError(f"No case is left of those {side}.")
    return Changes(compare(*logs))
