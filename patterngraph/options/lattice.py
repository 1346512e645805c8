"""How NextPriorityConcept is to build a lattice."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

from patterngraph.errors import InputError
from patterngraph.options.declaring import Options, Values, option
from patterngraph.options.values import count, number

DescriptionName = Literal["mcs", "pcs", "kcs", "wcs"]
StrategyName = Literal["simple", "aas"]
Own = Any  # an object of the caller's, with a protocol of `patterngraph.exploration`


def _part(names: Any, role: str, method: str) -> Values:
    def parse(part: Any, flag: str) -> Any:
        if part not in get_args(names) and (isinstance(part, type) or not hasattr(part, method)):
            raise InputError(
                f"A {role} is one of {', '.join(get_args(names))}, "
                f"or an object with the method `{method}`."
            )
        return part

    return Values(names, None, parse)


def _filters(given: Any, flag: str) -> tuple[Own, ...]:
    filters = tuple(given)
    if not all(hasattr(each, "passes") for each in filters):
        raise InputError("A filter is an object with the method `passes`.")
    return filters


@dataclass(frozen=True)
class LatticeOptions(Options):
    """In a stored run, a caller's own parts are only their names."""

    description: str | Own = option(
        _part(DescriptionName, "description", "predicates"),
        "What sequences have in common: maximal subsequences, a prefix, subsequences of k items, "
        "or subsequences within a window.",
        "mcs",
    )
    strategy: str | Own = option(
        _part(StrategyName, "strategy", "selectors"),
        "Every concept, or those reached by adding an item to a pattern.",
        "simple",
    )
    k: int | None = option(count(metavar="K"), "For kcs: the items in a pattern. Default: 2.")
    within: int | None = option(count(), "For wcs: the events in a window.")
    max_entropy: float | None = option(
        number(0, 63, metavar="BITS"),
        "Use only selectors whose classes are this pure. 0 is one class.",
    )
    filters: tuple[Own, ...] = option(Values(None, None, _filters), "Your own, of selectors.", ())

    def checked(self) -> Self:
        if self.k and self.description != "kcs":
            raise InputError("--k is the length of the patterns of --description=kcs.")
        if bool(self.within) != (self.description == "wcs"):
            raise InputError(
                "--description=wcs goes with --within, the number of events in a row that a "
                "pattern must lie in. --window only cuts the input."
            )
        return replace(self, k=self.k or 2) if self.description == "kcs" else self

    @property
    def is_whole(self) -> bool:
        """Whether it gives every concept of its description."""
        return self.strategy == "simple" and self.max_entropy is None and not self.filters

    @property
    def has_own_parts(self) -> bool:
        names = (self.description, self.strategy)
        return bool(self.filters) or not all(isinstance(name, str) for name in names)

    def given(self) -> dict[str, Any]:
        """As JSON has them."""
        parts = {"description": _name(self.description), "strategy": _name(self.strategy)}
        values = vars(self) | parts | {"filters": [*map(_name, self.filters)] or None}
        return {name: value for name, value in values.items() if value is not None}

    def tags(self) -> list[str]:
        """
        >>> LatticeOptions("kcs", "aas", k=3, max_entropy=0.5).tags()
        ['kcs3', 'aas', 'entropy0.5']
        """
        tags = [f"{_name(self.description)}{self.k or self.within or ''}", _name(self.strategy)]
        if self.max_entropy is not None:
            tags.append(f"entropy{float(self.max_entropy)}")
        return [*tags, *map(_name, self.filters)]


def _name(part: object) -> str:
    return part if isinstance(part, str) else type(part).__name__
