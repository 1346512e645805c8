"""Values as cells of a CSV file that is safe to open in a spreadsheet or print on a terminal."""

import json
from typing import Any

from patterngraph.sequences.notation import visible


def cell(value: Any) -> str:
    """Lists are JSON. Text that a spreadsheet would run as a formula gets an apostrophe first.

    >>> cell("=1+1"), cell(["=1+1"]), cell(True), cell(None)
    ("'=1+1", '["=1+1"]', 'true', '')
    """
    if value is None:
        return ""
    if not isinstance(value, str):
        return visible(json.dumps(value, ensure_ascii=False))
    return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + visible(value)
