"""cSPADE's baskets: `sequence event size item…`, an itemset a line. The event is its time."""

from dataclasses import replace
from typing import IO

import polars as pl

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.streams import LONGEST_LINE, whole_text
from patterngraph.readers.table.cells import Table, on_lines
from patterngraph.readers.table.events import read_events
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database


def read_baskets(stream: IO[bytes], options: ReadOptions) -> Database:
    text = whole_text(stream, options.encoding, LONGEST_LINE).decode()
    lines = pl.Series("words", [text]).str.split("\n").explode()
    words = pl.col("words")
    rows = (
        lines.str.extract_all(r'[^\s,;"]+')
        .to_frame()
        .with_row_index("line", offset=1)
        .filter(words.list.len() > 0, ~words.list.first().str.contains("^[#%]"))
        .select(
            "line",
            sequence=words.list.first(),
            event=words.list.get(1, null_on_oob=True),
            size=words.list.get(2, null_on_oob=True).cast(pl.Int64, strict=False),
            items=words.list.slice(3),
        )
    )
    has_header = (
        len(rows) > 1 and rows["size"][0] is None and (rows["event"][0] or "0")[0].isalpha()
    )
    rows = rows.slice(int(has_header))
    if len(odd := rows.filter(pl.col("size").ne_missing(pl.col("items").list.len()))):
        line, _, _, size, items = odd.row(0)
        fault = "has no size" if size is None else f"has the size {size} but {len(items)} items"
        raise InputError(
            f"Line {line} {fault}. A basket is: sequence event size item item… "
            "If each line is a sequence, give --input-format=lines."
        )
    header = ["sequence", "items", "event"]
    table = Table.of(header, rows[header], on_lines(rows["line"].to_numpy()))
    like = Conventions(ties="group", time_kinds=("number",))
    roles = ReadOptions(case="sequence", activity="items", time="event", dataset=like)
    return replace(read_events(table, roles), conventions=like)
