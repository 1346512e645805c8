"""Another miner's closed sequences, in SPMF's result format: `1 2 -1 3 -1 #SUP: 2 #SID: 0 3`."""

import io
import re
from dataclasses import replace
from hashlib import sha256
from typing import Any

import numpy as np

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted, warn
from patterngraph.ragged import Ragged
from patterngraph.readers.formats.spmf import read_spmf
from patterngraph.readers.streams import opened, whole_text
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import extents_of, first_outside
from patterngraph.sequences.notation import write
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import decode
from patterngraph.sequences.subpatterns import find_subpatterns

MAX_ID = 50_000_000
_ANNOTATIONS = re.compile(rb"(?:#SUP:\s*([0-9]{1,18})\s*)?#SID:([0-9 \t]*[0-9])\s*")


def read_closed(source: Any, options: ReadOptions) -> Database:
    """Sequences of which nothing is known but the patterns that they contain."""
    with opened(source) as stream:
        lines = whole_text(stream, options.encoding).split(b"\n")
    id_lists = []
    for number, line in enumerate(lines):
        if line.strip()[:1] not in b"#%@":
            pattern, mark, annotations = line.partition(b"#")
            id_lists.append(_sequence_ids(mark + annotations, number + 1))
            lines[number] = pattern if b"-" in pattern else pattern + b" -1"
    listed = read_spmf(io.BytesIO(b"\n".join(lines)), ReadOptions(encoding="utf-8"))
    if listed.times is not None or not listed.steps.sizes.all():
        raise InputError(
            "A pattern has times or is empty. Only plain closed sequences can be used."
        )

    sets = Ragged.sized(np.concatenate(id_lists), np.array([len(ids) for ids in id_lists]))
    count = int(sets.values.max()) + 1
    patterns = _sorted(Patterns(listed.steps, sets.sizes, extents_of(sets), np.arange(count)))
    _require_consistent(patterns, listed.names)
    digest = sha256(repr(listed.names).encode())
    for array in (*patterns.steps, *patterns.extents):
        digest.update(array.tobytes())
    return replace(
        listed,
        steps=Ragged(np.empty(0, np.int32), np.zeros(count + 1, np.int64)),
        known_patterns=patterns,
        conventions=Conventions(patterns_only=digest.hexdigest()),
    )


def _sorted(patterns: Patterns) -> Patterns:
    """And each only once."""
    firsts, groups = patterns.steps.ranks()
    extents = patterns.extents.distinct()[1]
    if np.any(extents != extents[firsts][groups]):
        raise InputError("A pattern is listed twice, with different #SID: lists.")
    if repeats := len(groups) - len(firsts):
        warn(f"Left out {counted(repeats, 'repeat')} of a pattern.")
    return patterns.take(firsts)


def _require_consistent(patterns: Patterns, names: tuple[str, ...]) -> None:
    """Results mined under gaps are not, and no lattice can be built on them."""
    links = find_subpatterns(patterns.steps, None)
    if (link := first_outside(patterns.extents, links.owners, links.values)) >= 0:
        pair = np.array([links.owners[link], links.values[link]])
        whole, part = (write(decode(patterns.steps.row(each), names)) for each in pair)
        theirs = patterns.sequences(patterns.extents.take(pair))
        sequence = np.setdiff1d(theirs.row(0), theirs.row(1))[0]
        raise InputError(
            f"The pattern {whole} is listed for sequence {sequence}, but its part {part} is not. "
            "The ids are wrong, or the miner limited the gaps."
        )


def _sequence_ids(annotations: bytes, line: int) -> Any:
    found = _ANNOTATIONS.fullmatch(annotations)
    if not found:
        raise InputError(
            f"Line {line} does not end in a #SID: list. Have the miner show sequence ids, as in: "
            "1 2 -1 3 -1 #SUP: 2 #SID: 0 3"
        )
    ids = np.unique(np.fromstring(found[2], np.int64, sep=" "))
    if ids[-1] > MAX_ID:
        raise InputError(f"Line {line} has a sequence id past the limit of {MAX_ID:,}.")
    if found[1] and int(found[1]) != len(ids):
        raise InputError(f"Line {line} has the support {int(found[1])}, but {len(ids)} sequences.")
    return ids
