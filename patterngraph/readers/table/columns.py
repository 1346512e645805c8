"""Which column of an event table is the case, the activity and the time."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from patterngraph.errors import InputError
from patterngraph.sequences.notation import clean

Role = Literal["case", "activity", "time", "lifecycle", "label"]

# The usual names, without their punctuation. An earlier group wins over a later one.
_USUAL: dict[Role, tuple[str, ...]] = {
    "case": (
        "caseconceptname",
        "caseid casekey",
        "case traceid sequenceid",
        "userid sessionid customerid visitorid user session customer",
    ),
    "activity": (
        "conceptname",
        "activity activityen activityname",
        "event eventname eventtype action page item",
    ),
    "time": (
        "timetimestamp",
        "completetimestamp",
        "timestamp eventtime eventtimestamp",
        "time ts date datetime",
    ),
    "lifecycle": ("lifecycletransition", "lifecycle"),
}
_ENTITY = re.compile("(user|session|customer|visitor|page|item)(?:id)?")
_CLOCKS = "time timeofday starttime hour clock when zeit uhrzeit heure hora"


@lru_cache(10_000)
def plain(name: str) -> str:
    """
    >>> plain("_CASE_KEY"), plain("Case ID")
    ('casekey', 'caseid')
    """
    return re.sub(r"[\W_]", "", clean(name).casefold())


def is_clock(name: str) -> bool:
    """Whether a column of values such as 10:05 says that they are times of day."""
    return plain(name) in _CLOCKS.split()


def entity_of(name: str) -> str | None:
    """What kind of thing a usual name stands for, if it says more than its role.

    >>> entity_of("User ID"), entity_of("Case ID")
    ('user', None)
    """
    found = _ENTITY.fullmatch(plain(name))
    return found[1] if found else None


def candidates(header: Sequence[str], role: Role, chosen: str | None) -> list[int]:
    """The columns with the chosen name, or else those with the best of the usual names."""
    if chosen is not None:
        exact = [column for column, name in enumerate(header) if clean(name) == clean(chosen)]
        if exact or not plain(chosen):
            return exact
    names = [plain(name) for name in header]
    groups = _USUAL[role] if chosen is None else [plain(chosen), plain(f"case:{chosen}")]
    for group in map(str.split, groups):
        if found := [column for column, name in enumerate(names) if name in group]:
            return found
    return []


def unsure(header: Sequence[str], role: Role, chosen: str | None, found: list[int]) -> InputError:
    """The question to ask when `found` is not one column."""
    listed = listing([header[column] for column in found] or header)
    if len({header[column] for column in found}) < len(found):
        return InputError(f"The {role} could be any of {listed}. Give them different names.")
    if found:
        return InputError(f"The {role} could be any of {listed}. Choose one with --{role}.")
    what = "file or column" if role == "label" else "column"
    lack = f"No {what} is named {chosen!r}" if chosen else f"No column has a usual {role} name"
    return InputError(f"{lack}. Choose one with --{role}. The columns are {listed}.")


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - 60} more" if len(names) > 60 else ""
    return ", ".join(repr(name[:100]) for name in names[:60]) + more
