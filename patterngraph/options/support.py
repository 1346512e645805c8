"""A support as a caller gives it: a count of sequences, or a share of them."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from patterngraph.errors import InputError
from patterngraph.progress import note

SupportLike = int | float | str


@dataclass(frozen=True)
class Support:
    """
    >>> [Support.parse(text).count(100) for text in ("1", "7%", "0.07", "1.0", "0.1%")]
    [1, 7, 7, 100, 1]
    """

    amount: Decimal
    is_share: bool

    @staticmethod
    def parse(given: SupportLike, which: str = "minimum") -> Support:
        text = format(Decimal(str(given)), "f") if isinstance(given, float) else str(given)
        found = re.fullmatch(r"\s*([0-9]{1,18}|[0-9]{0,3}\.[0-9]{1,24})\s*(%?)\s*", text)
        if found:
            amount = Decimal(found[1]) / (100 if found[2] else 1)
            is_share = bool(found[2]) or "." in found[1]
            if amount > 0 and not (is_share and amount > 1) and found[1] + found[2] != "1.000":
                return Support(amount, is_share)
        raise InputError(
            f"{str(given)!r} is not a {which} support. Give a count of 1 or more, such as 40, "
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

    def ceiling(self, n_sequences: int) -> int:
        """The greatest number of sequences that does not pass the support."""
        return math.floor(Fraction(self.amount) * (n_sequences if self.is_share else 1))

    def __str__(self) -> str:
        return f"{(self.amount * 100).normalize():f}%" if self.is_share else str(self.amount)


def note_support(n_sequences: int, count: int, reason: str) -> None:
    share = f"{100 * count / n_sequences:.3g}%"
    note(f"Minimum support: {count:,} of {n_sequences:,} sequences ({share}){reason}.")
