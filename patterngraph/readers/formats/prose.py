"""Prose: a sentence is a sequence, and a word in lower case is an item."""

from typing import IO

import numpy as np
import polars as pl

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.streams import whole_text
from patterngraph.readers.table.cells import coded
from patterngraph.sequences.database import Database

_ABBREVIATION = r"\b(?:(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|vs|cf|Fig|[A-HJ-Z])\.|(?:\pL\.){2,})"
_WORD = r"\w+(?:['-]\w+)*"
_NUMBER = r"\d+(?:[.,:]\d+)+"
_END = r"""[.!?…।؟]+["'”»)\]]*\s|[。！？]|\n[^\S\n]*\n"""


def read_prose(stream: IO[bytes], options: ReadOptions) -> Database:
    text = pl.Series([whole_text(stream, options.encoding).decode().replace("’", "'")])
    tokens = text.str.extract_all("|".join([_ABBREVIATION, _NUMBER, _WORD, _END])).explode()
    tokens = tokens.drop_nulls()
    is_word = tokens.str.contains(r"^\w").to_numpy()
    if not is_word.any():
        raise InputError("There are no words in the file.")
    items, names = coded(tokens.filter(is_word).str.to_lowercase().str.strip_suffix("."))
    owners = np.cumsum(np.append(True, ~is_word[:-1])[is_word]) - 1
    return Database.assemble(names, items, np.arange(len(items)), owners, owners[-1] + 1)
