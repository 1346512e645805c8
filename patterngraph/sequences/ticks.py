"""Comparing times with lengths of time, exactly."""

import math
from fractions import Fraction

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import Duration


def whole_ticks(database: Database, *lengths: Duration) -> tuple[Array, list[int]]:
    """The times and lengths in one unit in which all are whole, so that 0.4 - 0.1 is 0.3.

    For intervals there are two rows of times: the starts, and the ends.
    """
    times, option = database.times, lengths[0].option
    if times is None:
        raise InputError(f"{option} needs times, and these events have none.")
    database.conventions.require_sure_dates(option)
    times = np.stack([database.began, times]) if database.intervals else times
    ticks = [length.ticks(database.time_unit) for length in lengths]
    extreme = max(float(np.abs(times).max()), 1.0)
    if times.dtype.kind == "f":
        scale = Fraction(10) ** (14 - math.floor(math.log10(extreme)))  # a float has 15 sure digits
        times = np.rint(times * float(scale)).astype(np.int64)
    else:
        scale = Fraction(math.lcm(*(each.denominator for each in ticks)))
        if extreme * scale >= 2**62:
            raise InputError(f"{option} is finer than the times. Give whole numbers of their unit.")
        times = times * int(scale)
    return times, [min(round(each * scale), 2**62) for each in ticks]
