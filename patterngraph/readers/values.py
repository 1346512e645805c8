"""A Python object as the text of a cell."""

from datetime import date, time
from typing import Any


def text_of(value: Any) -> str | None:
    """None for anything that marks a gap. It agrees with `table.cells.as_text`.

    >>> [text_of(value) for value in (7.0, float("nan"), True, date(2024, 3, 2))]
    ['7', None, 'true', '2024-03-02']
    """
    if value is None or type(value).__name__ == "NAType":
        return None
    if isinstance(value, float | date) and value != value:
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return text.lower() if isinstance(value, bool) else text.encode(errors="replace").decode()
