"""What the names of a table's columns say."""

import re
from collections.abc import Sequence
from fnmatch import fnmatch
from functools import lru_cache
from typing import Literal

from patterngraph.errors import InputError
from patterngraph.options.declaring import flag
from patterngraph.options.reading import OPTION_OF_ROLE, Role
from patterngraph.sequences.notation import clean

# The usual names, without their punctuation. An earlier group wins over a later one.
_USUAL: dict[Role, tuple[str, ...]] = {
    "case": (
        "caseconceptname",
        "caseid casekey",
        "case traceid sequenceid",
        "userid sessionid customerid visitorid user session customer",
        "userpseudoid anonymousid distinctid sid",
    ),
    "activity": (
        "conceptname ocelactivity",
        "activity activityen activityname",
        "event eventname eventtype action page item",
        "task taskname operation",
    ),
    "time": (
        "timetimestamp oceltimestamp",
        "completetimestamp",
        "timestamp eventtime eventtimestamp",
        "time ts date datetime",
    ),
    "start": ("starttimestamp",),
    "lifecycle": ("lifecycletransition", "lifecycle"),
}
INSTANCE_NAMES = ("conceptinstance", "activityinstance", "activityinstanceid")
_ENTITY = re.compile("(user|session|customer|visitor|page|item)(?:id)?")

# What a name may hint at, where values alone leave that open. Each is looked for in its words.
Hint = Literal["id", "visitor", "thing", "time", "date", "clock", "duration", "end"]
DATE_WORDS = "date|day|datum|fecha|jour|giorno|tag"
CLOCK_WORDS = "time|hour|clock|uhrzeit|zeit|heure|hora|tijd"
_HINTS: dict[Hint, str] = {
    "id": r"(?:(?<!pa|al|ro|vo)id|key|\bno|\bnr|\bnum|number|code)$",
    "visitor": "(?:user|anon|visitor|device|client|cookie|session|customer|distinct|guest).*id$",
    "thing": "product|item|sku|article|page|url|content|category|price|video|song|movie",
    "time": rf"{DATE_WORDS}|{CLOCK_WORDS}|stamp|epoch|unix|created|\b(?:at|on|when|t|ts|dt|ms)\b",
    "date": rf"{DATE_WORDS}|month|year",
    "clock": rf"{CLOCK_WORDS}|\bwhen\b",
    "duration": r"dur|spent|taken|wait|laten|respon|process|handl|dwell|load|total|\b(?:on|per)\b.",
    "end": r"\bend|complet|finish|stop",
}


@lru_cache(10_000)
def plain(name: str) -> str:
    """
    >>> plain("_CASE_KEY"), plain("Case ID")
    ('casekey', 'caseid')
    """
    return re.sub(r"[\W_]", "", clean(name).casefold())


def words(name: str) -> str:
    """
    >>> words("createdAt"), words("_CASE_KEY")
    ('created at', 'case key')
    """
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", clean(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def hints_at(name: str, hint: Hint) -> bool:
    return re.search(_HINTS[hint], words(name)) is not None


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
    groups = _USUAL.get(role, ()) if chosen is None else [plain(chosen), plain(f"case:{chosen}")]
    for group in map(str.split, groups):
        if found := [column for column, name in enumerate(names) if name in group]:
            return found
    return []


def matching(header: Sequence[str], wanted: str) -> list[int]:
    """The columns that a name, a pattern or a range stands for.

    >>> [matching(["id", "t1", "t2"], each) for each in ("ID", "t*", "id..t1")]
    [[0], [1, 2], [0, 1]]
    """
    if wanted in header:
        return candidates(header, "sequence", wanted)
    ends = [candidates(header, "sequence", name) for name in wanted.split("..")]
    if len(ends) == 2 and all(ends):
        first, last = ends[0][0], ends[1][-1]
        return list(range(first, last + 1) if first <= last else range(first, last - 1, -1))
    if "*" in wanted or "?" in wanted:
        return [c for c, name in enumerate(header) if fnmatch(name.casefold(), wanted.casefold())]
    return candidates(header, "sequence", wanted)


def unsure(header: Sequence[str], role: Role, chosen: str | None, found: list[int]) -> InputError:
    """The question to ask when `found` is not one column."""
    listed = listing([header[column] for column in found] or header)
    option = flag(OPTION_OF_ROLE[role])
    if len({header[column] for column in found}) < len(found):
        return InputError(f"The {role} could be any of {listed}. Give them different names.")
    if found:
        return InputError(f"The {role} could be any of {listed}. Choose one with {option}.")
    what = "file or column" if role == "label" else "column"
    lack = f"No {what} is named {chosen!r}" if chosen else f"No column has a usual {role} name"
    return InputError(f"{lack}. Choose one with {option}. The columns are {listed}.")


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - 60} more" if len(names) > 60 else ""
    return ", ".join(repr(name[:100]) for name in names[:60]) + more
