"""The items of a table's rows, from one activity column or several."""

from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.readers.table.cells import Table, coded


class Items(NamedTuple):
    """One record for each item of each row."""

    rows: Array
    codes: Array
    names: list[str]

    @staticmethod
    def of(table: Table, column: int, prefix: str) -> Items:
        """A cell that holds a list gives several. A prefix keeps two columns' values apart."""
        if table.sample[str(column)].dtype in (pl.List, pl.Array):
            cells = table.cells(column)
            exploded = pl.DataFrame({"item": cells}).with_row_index().explode("item")
            rows = exploded["index"].to_numpy().astype(np.int32)
            codes, names = coded(exploded["item"].alias(cells.name))
        else:
            codes, names = table.coded(column)
            rows = np.arange(len(codes), dtype=np.int32)
        return Items(rows, codes, [prefix + name for name in names]).where(codes >= 0)

    @staticmethod
    def joined(parts: list[Items]) -> Items:
        if len(parts) == 1:
            return parts[0]
        code_of: dict[str, int] = {}
        codes = []
        for part in parts:
            joint = [code_of.setdefault(name, len(code_of)) for name in part.names]
            codes.append(np.array(joint, int)[part.codes])
        return Items(np.concatenate([p.rows for p in parts]), np.concatenate(codes), list(code_of))

    def among(self, rows: Array, n_rows: int) -> set[str]:
        """The items of some of the table's rows."""
        is_wanted = np.bincount(rows, minlength=n_rows) > 0
        return {self.names[code] for code in np.unique(self.codes[is_wanted[self.rows]]).tolist()}

    def where(self, wanted: Array) -> Items:
        return self if wanted.all() else Items(self.rows[wanted], self.codes[wanted], self.names)
