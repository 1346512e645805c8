"""What a caller asks to have mined. A job is checked when it is made, before any work starts."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal, get_args

from patterngraph.errors import InputError

SupportLike = int | float | str
Kind = Literal["orders", "closed"]

MAX_PATTERNS = 2_000_000
SUMMARY_LIMIT = 100  # concepts that a run ranks


@dataclass(frozen=True)
class Support:
    """
    >>> [Support.parse(text).count(100) for text in ("1", "7%", "0.07", "1.0", "0.1%")]
    [1, 7, 7, 100, 1]
    """

    amount: Decimal
    is_share: bool

    @staticmethod
    def parse(given: SupportLike) -> "Support":
        text = format(Decimal(str(given)), "f") if isinstance(given, float) else str(given)
        found = re.fullmatch(r"\s*([0-9]{1,18}|[0-9]{0,3}\.[0-9]{1,24})\s*(%?)\s*", text)
        if found:
            amount = Decimal(found[1]) / (100 if found[2] else 1)
            is_share = bool(found[2]) or "." in found[1]
            if amount > 0 and not (is_share and amount > 1) and found[1] + found[2] != "1.000":
                return Support(amount, is_share)
        raise InputError(
            f"{str(given)!r} is not a minimum support. Give a count of 1 or more, such as 40, "
            "or a share up to 100%, such as 5% or 0.05."
        )

    def count(self, n_sequences: int) -> int:
        """The least number of sequences that reaches the support."""
        if self.is_share:
            return math.ceil(Fraction(self.amount) * n_sequences)
        if self.amount > n_sequences:
            raise InputError(
                f"The minimum support {self.amount} is more than the number of sequences, "
                f"{n_sequences:,}."
            )
        return int(self.amount)

    def __str__(self) -> str:
        return f"{(self.amount * 100).normalize():f}%" if self.is_share else str(self.amount)


@dataclass(frozen=True)
class Job:
    support: Support | None = None  # None has one chosen
    kind: Kind = "orders"
    max_patterns: int = MAX_PATTERNS
    threads: int | None = None  # None is all cores

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise InputError(f"The kind must be one of: {', '.join(get_args(Kind))}.")
        for option, value in (("--max-patterns", self.max_patterns), ("--threads", self.threads)):
            if value is not None and value < 1:
                raise InputError(f"{option} must be 1 or more, not {value}.")

    @staticmethod
    def of(
        support: SupportLike | None, kind: Kind, max_patterns: int, threads: int | None
    ) -> "Job":
        return Job(None if support is None else Support.parse(support), kind, max_patterns, threads)

    def run_name(self, dataset: str) -> str:
        """A name made of everything that shapes the result. It has no %, which cron would eat.

        >>> Job(Support.parse(0.2)).run_name("sepsis")
        'sepsis-orders-20pct'
        """
        return f"{dataset}-{self.kind}-{str(self.support or 'auto').replace('%', 'pct')}"
