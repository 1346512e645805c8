"""Values as cells of a CSV file that is safe to open in a spreadsheet or print on a terminal."""

import json
import re
from typing import Any

from patterngraph.sequences.notation import visible

# A spreadsheet runs what starts with one of these signs, in their full-width forms too. Where it
# takes `;` for the separator, a cell also starts after each of those, whatever the quotes.
_SIGN = "[-=+@－＝＋＠]"
_FORMULA = re.compile(rf'(?:^|(?<=;))(?=[\s"]*{_SIGN})')
_SEPARATOR = re.compile(rf';(?=[\s"]*{_SIGN})')
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def cell(value: Any) -> str:
    r"""Text that could be run as a formula gets an apostrophe first. Lists are JSON.

    >>> print(cell("=1+1"), cell("x;=1+1;"), cell(["x;=1+1"]), cell(True))
    '=1+1 x;'=1+1; ["x\u003b=1+1"] true
    """
    if value is None:
        return ""
    if isinstance(value, str):
        return visible(_FORMULA.sub("'", value))
    if type(value) is int:
        return str(value)
    text = _to_json(value)
    return visible(_SEPARATOR.sub(r"\\u003b", text) if ";" in text else text)
