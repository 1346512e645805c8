"""Printing rows as a table, JSON or CSV."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

lazy from rich.cells import cell_len

from patterngraph.api.concepts import Concepts
from patterngraph.api.run import Run
from patterngraph.cli.options import Format
from patterngraph.export.cells import cell
from patterngraph.export.fields import fields_with
from patterngraph.progress import note
from patterngraph.sequences.notation import Events, caption, visible, write, write_item
from patterngraph.sequences.predicates import caption_of
from patterngraph.tables import Row
lazy from patterngraph.sequences.database import Database

SEQUENCES_SHOWN, EVENTS_SHOWN = 10, 30  # by a dry run
_WRITERS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("pattern", "events"), write),
    "then": caption,
    **dict.fromkeys(
        ("premise", "conclusion"), lambda v: " & ".join(v) if isinstance(v, list) else v
    ),
    "if": lambda patterns: " & ".join(map(write, patterns)) or "(always)",
}


def print_rows(rows: Iterable[Row], format: Format, columns: Sequence[str] = ()) -> int:
    """Returns how many there were. `columns` default to those of the first row."""
    remaining = iter(rows)
    first = next(remaining, None)
    rows = [] if first is None else chain([first], remaining)
    columns = columns or list(first or ())
    count = 0
    if format == "json":
        for count, row in enumerate(rows, 1):
            print("[" if count == 1 else ",", json.dumps(row), sep="\n", end="")
        print("\n]" if count else "[]")
    elif format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows([columns] if columns else [])
        for count, row in enumerate(rows, 1):  # noqa: B007
            writer.writerow(cell(row.get(name)) for name in columns)
    else:
        count = print_table([_for_reading(row) for row in rows])
    return count


def print_first(
    rows: Iterator[Row], limit: int | None, format: Format, columns: Sequence[str] = ()
) -> int | None:
    """As `print_rows`, up to a limit. If that leaves rows out, it says so and returns None."""
    count = print_rows(islice(rows, limit), format, columns)
    if next(rows, None) is None:
        return count
    note(f"There are more rows than these {count:,}.")
    return None


def note_unknown(items: Sequence[str]) -> None:
    if items:
        note(f"These items are not in the run's data: {' '.join(map(write_item, items))}")


def note_shaping(run: Run, typed: Events | None = None) -> None:
    """Supports are of the shaped cases, and so is whatever is said of a typed sequence."""
    if run.shaping:
        note(f"The run's cases are shaped with {run.shaping}.")
    if typed is not None and run.shaping.where:
        note("A typed sequence has no columns, so --where is not applied to it.")
    if typed is not None and (shaped := run.shape(typed)) != typed:
        note(f"That leaves of the sequence: {write(shaped) or 'no event'}")


def print_orders(run: Run, concepts: Concepts, format: Format) -> None:
    """As `print_rows`, but for a person each partial order is drawn."""
    if format != "table":
        print_rows(concepts.rows(), format, concepts.columns)
        return
    total = run.n_sequences
    for number, concept in enumerate(concepts):
        share = f"{concept.support:,} of {total:,} sequences ({100 * concept.support / total:.3g}%)"
        print(f"{chr(10) if number else ''}{concept.id}  {share}\n{concept.partial_order}")


def print_first_sequences(database: Database) -> None:
    rows = []
    for position in range(min(len(database), SEQUENCES_SHOWN)):
        events = database[position]
        rest = f" … and {len(events) - EVENTS_SHOWN:,} more" if len(events) > EVENTS_SHOWN else ""
        known = {name: values[position] for name, values in database.case_table.items()}
        rows.append(
            {"id": database.cases[position], **known, "events": write(events[:EVENTS_SHOWN]) + rest}
        )
    print(database)
    print_table(rows)
    if len(database) > len(rows):
        print(f"… and {len(database) - len(rows):,} more")


def _for_reading(row: Row) -> Row:
    if isinstance(row.get("patterns"), list):
        hidden = {*fields_with(["concepts", "predicates"])} - {"id"}
        size = {"size": len(row["vertices"])} if "vertices" in row else {}
        kept = {name: value for name, value in row.items() if name not in hidden}
        return kept | size | {"patterns": caption_of(row)}
    return {
        name: _WRITERS[name](value) if name in _WRITERS else value for name, value in row.items()
    }


def print_table(rows: list[Row]) -> int:
    if not rows:
        return 0

    columns = []
    for name in rows[0]:
        texts = [name, *(_text(row[name]) for row in rows)]
        width = max(map(cell_len, texts))
        gaps = (" " * (width - cell_len(text)) for text in texts)
        is_number = type(rows[0][name]) in (int, float)
        columns.append(
            [gap + text if is_number else text + gap for text, gap in zip(texts, gaps, strict=True)]
        )
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())
    return len(rows)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, dict):
        return " ".join(f"{_text(key)}:{count}" for key, count in value.items())
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return "" if value is None else visible(str(value))
