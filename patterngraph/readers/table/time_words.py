"""Rewriting dates whose words are not English, or that have no year, into forms that are read."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import polars as pl
lazy from babel import Locale

from patterngraph.errors import InputError
from patterngraph.readers.table.columns import hints_at
from patterngraph.readers.table.time_formats import MONTH, MONTHS, WEEKDAY, ZONES, match_time

ANY_YEAR = 2000  # for dates without one. It is a leap year, so every day is in it.

_LANGUAGES = (
    "fr de de_AT es pt it nl sv da nb fi pl cs sk hu ro tr ru uk el bg hr sl sr sr_Latn lt lv et "
    "ca id ms ar he hi ja ko zh"
)
_WORD = r"[^\W\d_]+"
_DATED = re.compile(rf"(?=.*{_WORD})(?:\D{{0,25}}\d{{1,4}}\D{{1,25}}\d{{2,4}}|\d{{4}}\D).{{0,40}}")
_ENGLISH = re.compile(f"{MONTH}|{'|'.join(ZONES)}|[ap]m|mon|tue|wed|thu|fri|sat|sun")
_CLOCK = r"\d\d?:[\d:.,]+(?: ?[ap]m)?"
_YEARLESS = rf"(?i)^{WEEKDAY}((?:{MONTH})\.? +\d\d?|\d\d?\.?[ -](?:{MONTH})\.?),?( +{_CLOCK}|)$"


class _Language(NamedTuple):
    english: dict[str, str]  # of each word of its dates. Words such as 'de' have "".
    weekdays: str  # a pattern for one in front of a date


def in_english(text: pl.Series, samples: Iterable[str]) -> pl.Series:
    """The samples have every word of the text.

    >>> in_english(pl.Series(["mar, 5 de marzo de 2024"]), ["mar, 5 de marzo de 2024"]).item()
    '5 mar 2024'
    """
    cells = [cell.lower() for cell in samples]
    if not any(_DATED.fullmatch(cell) and not match_time(cell) for cell in cells):
        return text
    if all(_ENGLISH.fullmatch(word) for word in re.findall(_WORD, " ".join(cells))):
        return text
    fitting: list[tuple[_Language, dict[str, str]]] = []
    for language in map(_language, _LANGUAGES.split()):
        rest = " ".join(re.sub(language.weekdays, "", cell) for cell in cells)
        words = {*re.findall(_WORD, rest)} - {*ZONES, "am", "pm", "t"}
        if words <= language.english.keys() and any(language.english[word] for word in words):
            fitting.append((language, {word: language.english[word] for word in words}))
    if not fitting:
        return text
    language, english = fitting[0]
    for word in english:
        if any(other.get(word, english[word]) != english[word] for _, other in fitting):
            raise InputError(
                f"The month {word!r} is not the same in all languages that have these dates. "
                "Write them like 2024-03-02."
            )
    text = text.str.to_lowercase().str.replace(language.weekdays, "")
    for word, meaning in english.items():
        gap = "${1} " if meaning in ("am", "pm") else "${1}"
        text = text.str.replace_all(rf"(^|[\W\d]){word}(?:\.|(\d)|\b)", gap + meaning + "${2}")
    text = text.str.replace(r"([ap]m)\s*(\d\d?:[\d:.]+)", "$2 $1")
    return text.str.replace_all(r"\s+", " ").str.strip_chars(" ,")


def with_year(text: pl.Series) -> pl.Series:
    """Two numbers are a day and a month only before a clock time, or in a column of dates.

    >>> with_year(pl.Series(["Mar  5 23:59:50", "03-17 16:13", "10-12"])).to_list()
    ['Mar  5 2000 23:59:50', '03-17-2000 16:13', '10-12']
    """
    clock = f" +{_CLOCK}|" if hints_at(text.name, "date") else f" +{_CLOCK}"
    text = text.str.replace(rf"(?i)^(\d\d?([-/.])\d\d?)({clock})$", f"${{1}}${{2}}{ANY_YEAR}${{3}}")
    return text.str.replace(_YEARLESS, f"${{1}} {ANY_YEAR}${{2}}")


@cache
def _language(code: str) -> _Language:

    locale = Locale.parse(code)
    formats = [*locale.date_formats.values(), *locale.time_formats.values()]
    quoted = re.findall("'([^']*)'", " ".join(each.pattern for each in formats).lower())
    english = dict.fromkeys(re.findall(_WORD, " ".join([*quoted, "à um às a las alle om kl"])), "")
    weekdays = set()
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            weekdays |= {re.escape(_word(day)) for day in locale.days[context][width].values()}
            for number, name in locale.months[context][width].items():
                if not re.search(r"\d", name):
                    english[_word(name)] = MONTHS[number - 1]
    for month in list(english):  # older programs shorten names in their own ways
        for short in (month[:3], month[:4]):
            meanings = {each for word, each in english.items() if word.startswith(short)}
            if len(meanings) == 1 and len(short) > 2:
                english.setdefault(short, english[month])
    for half, name in locale.day_periods["format"]["abbreviated"].items():
        if half in ("am", "pm") and re.fullmatch(_WORD, name):
            english[name.lower()] = half
    if code in ("ja", "ko", "zh"):
        english |= {sign: sign for sign in "年月日년월일"}
    return _Language(english, rf"^(?:{'|'.join(sorted(weekdays))})\.?,?\s+")


def _word(name: str) -> str:
    return name.lower().rstrip(".").split()[-1].removeprefix("d’")
