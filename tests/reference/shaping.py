"""The shaping options, on one case at a time. A case is a list of (time, itemset)."""

import re
from itertools import dropwhile, groupby, takewhile


def matches(item, globs):
    return any(re.fullmatch(glob.replace("?", ".").replace("*", ".*"), item) for glob in globs)


def shaped(case, since=None, until=None, keep=("*",), ignore=(), fold_repeats=False):
    """None if the case is dropped."""
    if since:
        case = list(dropwhile(lambda event: since not in event[1], case))
        if not case:
            return None
    case = takewhile(lambda event: until not in event[1], case)
    case = [
        (time, tuple(item for item in items if matches(item, keep) and not matches(item, ignore)))
        for time, items in case
    ]
    case = [event for event in case if event[1]]
    if fold_repeats:
        case = [next(run) for _, run in groupby(case, key=lambda event: event[1])]
    return case


def delay(case, first, second):
    for position, (start, items) in enumerate(case):
        if first in items:
            later = (time - start for time, items in case[position + 1 :] if second in items)
            return next(later, None)
    return None
