"""Lengths of time as people write them: `30m`, `1.5 hours`, or a plain number."""

import re
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from patterngraph.errors import InputError

DurationLike = str | int | float | timedelta

PER_SECOND = {"us": 10**6, "ns": 10**9}
_SECONDS = {
    name: Fraction(seconds)
    for names, seconds in {
        "us microsecond microseconds": "1e-6",
        "ms millisecond milliseconds": "1e-3",
        "s sec secs second seconds": "1",
        "m min mins minute minutes": "60",
        "h hr hrs hour hours": "3600",
        "d day days": "86400",
        "w week weeks": "604800",
    }.items()
    for name in names.split()
}


class Duration(NamedTuple):
    """
    >>> print(Duration.parse("1.5 hours", "--idle"), Duration.parse(10, "--idle"))
    5400s 10
    """

    amount: Fraction
    has_unit: bool  # if so, the amount is in seconds
    option: str  # for messages

    @staticmethod
    def parse(given: DurationLike, option: str) -> Duration:
        text = f"{given // timedelta.resolution}us" if isinstance(given, timedelta) else str(given)
        found = re.fullmatch(r"\s*([0-9]{0,18}\.?[0-9]{1,18}(?:e-?[0-9]{1,2})?)\s*(\w*)\s*", text)
        unit = found[2].lower() if found and found[2] != "M" else "?"  # which may mean months
        if not found or (unit and unit not in _SECONDS):
            raise InputError(
                f"{option} {text!r} is not a length of time. Write it like 90s, 30m, 12h, 7d or "
                "2w, or as a plain number if the times are numbers."
            )
        return Duration(Fraction(found[1]) * _SECONDS.get(unit, 1), bool(unit), option)

    def __str__(self) -> str:
        amount = Decimal(self.amount.numerator) / self.amount.denominator
        return f"{amount:f}s" if self.has_unit else f"{amount:f}"

    def ticks(self, time_unit: str | None) -> Fraction:
        """The length in the unit in which a database has its times."""
        if self.has_unit and not time_unit:
            raise InputError(
                f"The times are plain numbers, so give {self.option} as a number in their unit."
            )
        if time_unit and self.amount and not self.has_unit:
            raise InputError(f"The times are dates, so {self.option} needs a unit, such as 30m.")
        return self.amount * PER_SECOND.get(time_unit or "", 1)
