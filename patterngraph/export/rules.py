"""Rules as rows, and as lines of a file.

A side stands in many rules, and a pattern in many sides. So the text of each is made only once.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from typing import Any, NamedTuple

from patterngraph.compiled import Array
from patterngraph.export.cells import cell
from patterngraph.export.destination import Destination
from patterngraph.export.fields import RULE_FIELDS
from patterngraph.export.rows import as_parquet
from patterngraph.progress import stage
from patterngraph.ragged import Ragged
from patterngraph.sequences.steps import decode
from patterngraph.tables import Row

_JSON = (
    b'{"kind": "%b", "support": %d, "confidence": %r, "lift": %r, "concept": %b, '
    b'"if": %b, "then": %b}\n'
)
_CSV = b"%b,%d,%r,%r,%b,%b,%b\r\n"


class RuleTable(NamedTuple):
    """The rules of one kind."""

    kind: str
    names: Sequence[str]
    total: int  # the support of an empty side
    patterns: Ragged
    sides: Ragged  # lists of patterns
    premises: Array  # by rule: one of the sides
    conclusions: Array
    supports: Array  # by side
    concepts: Array  # by side: its id, or None if it is no concept of the run

    def rows(self) -> Iterator[Row]:
        decoded = cache(self._decoded)
        for *figures, premise, conclusion in self._figures():
            sides = ([*map(decoded, self.sides.row(n).tolist())] for n in (premise, conclusion))
            values = self.kind, *figures, self.concepts[conclusion], *sides
            yield dict(zip(RULE_FIELDS, values, strict=True))

    def lines(self, is_csv: bool) -> Iterator[bytes]:
        write: Callable[[Any], str] = cell if is_csv else json.dumps

        @cache
        def pattern(number: int) -> bytes:
            text = write(self._decoded(number)).encode()
            return text.replace(b'"', b'""') if is_csv else text

        @cache
        def side(number: int) -> bytes:
            text = b", ".join(map(pattern, self.sides.row(number).tolist()))
            return (b'"[%b]"' if is_csv and text else b"[%b]") % text

        form, kind = _CSV if is_csv else _JSON, self.kind.encode()
        concepts = [write(id).encode() for id in self.concepts]
        for *figures, premise, conclusion in self._figures():
            yield form % (kind, *figures, concepts[conclusion], side(premise), side(conclusion))

    def _figures(self) -> Iterator[tuple[int, float, float, int, int]]:
        """Each rule's support, confidence and lift, and its two sides."""
        supports = self.supports.tolist()
        for pair in zip(self.premises.tolist(), self.conclusions.tolist(), strict=True):
            given, both = supports[pair[0]], supports[pair[1]]
            yield both, round(both / given, 9), round(self.total / given, 9), *pair

    def _decoded(self, pattern: int) -> list[list[str]]:
        return [*map(list, decode(self.patterns.row(pattern), self.names))]


def write_rules(tables: Sequence[RuleTable], destination: Destination) -> None:
    is_csv, is_parquet = destination.format == "csv", destination.format == "parquet"
    with (
        stage("Writing"),
        destination.open() as file,
        as_parquet(file, [*RULE_FIELDS]) if is_parquet else nullcontext(file) as lines,
    ):
        if is_csv:
            lines.write(f"{','.join(RULE_FIELDS)}\r\n".encode())
        for table in tables:
            lines.writelines(table.lines(is_csv))
