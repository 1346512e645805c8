"""The kinds of run, and how many patterns one may have."""

from typing import Literal

Kind = Literal["orders", "closed", "frequent", "maximal", "generators"]
# What the patterns of each kind are called.
NOUNS = {
    "orders": "closed sequence",
    "closed": "closed sequence",
    "frequent": "frequent pattern",
    "maximal": "maximal pattern",
    "generators": "generator",
    "hmm": "decoded pattern",
}

MAX_PATTERNS = 2_000_000
MAX_CONCEPTS = 1_000_000  # of a lattice that is closed under intersection
USUAL_CONCEPTS = 20_000  # the most that it has where its support is chosen for the caller


def noun_of(kind: str, has_predicates: bool) -> str:
    return "predicate" if has_predicates else NOUNS[kind]
