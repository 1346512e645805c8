"""Ids that come from content, so that a pattern or concept has the same one in every run."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.steps import ITEM, JOIN


def hash_texts(texts: Sequence[str]) -> Array:
    digests = b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, "<u8")


def hash_sequences(steps: Ragged, names: Sequence[str], placements: Array | None = None) -> Array:
    """A hash of each row's item names, itemset borders and placement, whatever the item codes."""
    hashes = hash_texts(names)[steps.values & ITEM]
    rows = steps.holding(hashes ^ (steps.values >= JOIN))
    if placements is None:
        return rows.hashes()
    placed = rows.ended(placements.astype(np.uint64))
    return np.where(placements == 0, rows.hashes(), placed.hashes())


def format_ids(letter: str, hashes: Array) -> Array:
    """Ids as ASCII bytes. The letter keeps them from being taken for numbers.

    >>> format_ids("c", np.array([255], np.uint64)).tolist()
    [b'c00000000000000ff']
    """
    ids = np.full((len(hashes), 17), ord(letter), np.uint8)
    digits = hashes.astype(">u8").tobytes().hex().encode()
    ids[:, 1:] = np.frombuffer(digits, np.uint8).reshape(-1, 16)
    return ids.view("S17").ravel()


def name_concepts(intents: Ragged, pattern_hashes: Array) -> Array:
    """Intents list their patterns in sorted order, which depends only on item names."""
    return format_ids("c", intents.holding(pattern_hashes[intents.values]).hashes())
