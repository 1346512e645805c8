"""The time formats that are read. A match has the same groups, whatever its format."""

import re
from datetime import date

from patterngraph.options.reading import DateOrder

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
# Hours ahead of UTC. Where a name has two meanings, the wrong one shifts all events equally.
ZONES = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_PART = rf"[0-9]{{1,4}}|{MONTH}"
_TOUCHING = "(?<=[0-9])(?=[a-z])|(?<=[a-z])(?=[0-9])"  # as in 15MAR2024
_GAP = rf"(?:st|nd|rd|th)?(?:[-/–]|[.,]? +(?:of )?|\.|[年月년월] ?|{_TOUCHING})"
_START = rf"{WEEKDAY}(?P<a>{_PART}){_GAP}(?P<b>{_PART})"
_DATE = rf"{_START}{_GAP}(?P<c>[0-9]{{1,4}})[.日일]?"
_FRACTION = r"(?:[.,:](?P<fraction>[0-9]{1,9})[0-9]*)?"
_ZONE = (
    rf"\s*(?P<zone>{'|'.join(ZONES)})?"
    r"\s*(?:(?P<sign>[-+])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?)?"
    # A zone's name can be passed over only where its offset is known.
    r"(?(sign)(?: ?\[[\w/+-]+\]| \([\w ]+\)| [a-z]{3,4})??|(?(zone)(?: ?\[[\w/+-]+\])?))"
)
_CLOCK = (
    rf"(?P<hour>[0-9]{{1,2}})[:.](?P<minute>[0-9]{{2}})(?:[:.](?P<second>[0-9]{{2}}){_FRACTION})?"
    rf"\s*(?:(?P<half>[ap])\.?m\.?)?{_ZONE}"
)
_COMPACT = (
    r"(?P<a>[0-9]{4})(?P<b>[0-9]{2})(?P<c>[0-9]{2})[t _-]"
    rf"(?P<hour>[0-9]{{2}}):?(?P<minute>[0-9]{{2}})(?::?(?P<second>[0-9]{{2}}){_FRACTION})?{_ZONE}"
)
_FORMATS = [
    re.compile(format, re.IGNORECASE)
    for format in (
        rf"{_DATE}(?:(?:[-t:_/]|,?\s+(?:at |- )?){_CLOCK})?",
        rf"{_CLOCK}(?:,?\s+{_DATE})?",
        rf"{_START} +{_CLOCK} +(?P<c>[0-9]{{4}})",
        rf"{_COMPACT}(?P<half>(?!))?",
    )
]
NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+(?:e[-+]?[0-9]+)?", re.IGNORECASE)
# A date's parts are the groups a, b and c, as written. These hold its year, month and day.
DATE_GROUPS: dict[DateOrder, str] = {"dmy": "cba", "mdy": "cab", "ymd": "abc"}


def match_time(cell: str) -> re.Match[str] | None:
    if len(cell) > 100:
        return None
    return next((found for format in _FORMATS if (found := format.fullmatch(cell))), None)


def day_number(found: re.Match[str], order: DateOrder) -> int | None:
    """Days since 1970, or None if the date does not fit the order.

    >>> [day_number(match_time("02/01/70"), order) for order in DATE_GROUPS]
    [1, 31, None]
    """
    # A name or a year in front shows a date's own order. Nobody writes 24 Mar 02 for a day in 2024.
    if not found["a"].isdigit():
        order = "mdy"
    elif len(found["a"]) == 4:
        order = "ymd"
    elif not found["b"].isdigit():
        order = "dmy"
    year, month, day = found.group(*DATE_GROUPS[order])
    is_named = not month.isdigit()
    if len(year) not in (2, 4):
        return None
    try:
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        months = MONTHS.index(month[:3].lower()) + 1 if is_named else int(month)
        return (date(century + int(year), months, int(day)) - date(1970, 1, 1)).days
    except ValueError:
        return None
