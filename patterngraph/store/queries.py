"""The Cypher files: what each says of itself in its opening comment, and running it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from patterngraph.errors import InputError, NotFoundError
from patterngraph.sequences.notation import Overlapping, clean, events_of

# A wheel has the files inside the package, and a checkout has them beside it.
_PACKAGE = Path(__file__).parents[1]
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"

_PARAMETER = re.compile(r"^// \$(\w+) \((\w+)(?:, default (\S+))?\): (.*)$", re.MULTILINE)


def _integer(value: Any) -> int:
    if not re.fullmatch("[0-9]{1,18}", str(value).strip()):
        raise InputError(f"{value!r} is not a whole number of 0 or more.")
    return int(value)


def _boolean(value: Any) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise InputError(f"{value!r} is neither true nor false.")
    return str(value).lower() == "true"


def _item(value: Any) -> str:
    return events_of([clean(str(value))])[0][0]


def _case(value: Any) -> list[Any]:
    """Events that overlap are maps, in which their positions stand for times."""
    if isinstance(value, list) and value and all(isinstance(each, Mapping) for each in value):
        return value
    if not isinstance(events := events_of(value), Overlapping):
        return [*map(list, events)]
    pairs = enumerate(zip(events, events.overlaps, strict=True))
    return [{"items": [*items], "start": at - n, "end": at + 1} for at, (items, n) in pairs]


# How a value, typed or from Python, becomes a parameter. A plural type is a list of the singular.
_TYPES: dict[str, Callable[[Any], Any]] = {
    "text": lambda value: str(value).encode(errors="replace").decode(),
    "integer": _integer,
    "boolean": _boolean,
    "item": _item,
    "sequence": lambda value: [list(itemset) for itemset in events_of(value)],
    "case": _case,
}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str | None
    meaning: str

    @property
    def is_list(self) -> bool:
        return self.type not in _TYPES

    def convert(self, value: Any) -> Any:
        if value is None and self.default in (None, "null"):
            return None
        value = self.default if value is None else value
        convert = _TYPES[self.type.removesuffix("s")]
        if not self.is_list:
            return convert(value)
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        return [convert(each) for each in ([value] if is_one else value)]


@dataclass(frozen=True)
class Query:
    name: str
    text: str

    @property
    def title(self) -> str:
        """The first line is the file's name, by which Neo4j Browser lists a favourite."""
        return self.text.splitlines()[1].removeprefix("// ")

    @property
    def parameters(self) -> dict[str, Parameter]:
        found = _PARAMETER.finditer(self.text)
        return {match[1]: Parameter(match[1], match[2], match[3], match[4]) for match in found}

    def first(self, count: int) -> Query:
        """The same query, which lets the server stop after some rows."""
        if "limit" in self.parameters:
            return self
        return Query(self.name, f"{self.text}LIMIT {_integer(count)}\n")

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Check and convert what a caller gave, and fill in the defaults."""
        parameters = self.parameters
        takes = f"{self.name} takes: {', '.join(parameters) or 'no parameters'}"
        if unknown := [name for name in given if name not in parameters]:
            raise InputError(f"There is no parameter {unknown[0]!r}. {takes}")
        bound = {}
        for name, parameter in parameters.items():
            if given.get(name) is None and parameter.default is None:
                raise InputError(f"The parameter {name} is missing: {parameter.meaning}. {takes}")
            try:
                bound[name] = parameter.convert(given.get(name))
            except InputError as error:
                raise InputError(f"In the parameter {name}: {error}") from None
        return bound


@cache
def library() -> dict[str, Query]:
    paths = sorted(FOLDER.glob("*.cypher"))
    return {path.stem: Query(path.stem, path.read_text(encoding="utf-8")) for path in paths}


def named(name: str) -> Query:
    query = library().get(name.removesuffix(".cypher").replace("-", "_"))
    if query is None:
        raise NotFoundError(f"There is no query {name!r}. The queries are: {', '.join(library())}")
    return query
