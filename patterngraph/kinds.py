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
}

MAX_PATTERNS = 2_000_000
