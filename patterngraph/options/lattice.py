"""How NextPriorityConcept is to build a lattice."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from patterngraph.errors import InputError
from patterngraph.options.constraints import count_of

DescriptionName = Literal["mcs", "pcs", "kcs", "wcs"]
StrategyName = Literal["simple", "aas"]
Own = Any  # an object of the caller's, with a protocol of `patterngraph.exploration`


class LatticeKeywords(TypedDict, total=False):
    """The fields of `LatticeOptions`, as keyword arguments."""

    description: DescriptionName | Own | None
    strategy: StrategyName | Own | None
    k: int | None
    within: int | None
    max_entropy: float | None
    filters: Iterable[Own] | None


@dataclass(frozen=True)
class LatticeOptions:
    """In a stored run, a caller's own parts are only their names."""

    description: str | Own = "mcs"
    strategy: str | Own = "simple"
    k: int | None = None
    within: int | None = None
    max_entropy: float | None = None
    filters: tuple[Own, ...] = ()

    @staticmethod
    def of(given: LatticeKeywords) -> "LatticeOptions | None":
        if all(given.get(name) is None for name in LatticeKeywords.__optional_keys__):
            return None
        description, strategy = given.get("description") or "mcs", given.get("strategy") or "simple"
        k, within = (count_of(given.get(name), name) for name in ("k", "within"))
        entropy, filters = given.get("max_entropy"), tuple(given.get("filters") or ())
        _require_part(description, get_args(DescriptionName), "description", "predicates")
        _require_part(strategy, get_args(StrategyName), "strategy", "selectors")
        if not all(hasattr(each, "passes") for each in filters):
            raise InputError("A filter is an object with the method `passes`.")
        if k and description != "kcs":
            raise InputError("--k is the length of the patterns of --description kcs.")
        if bool(within) != (description == "wcs"):
            raise InputError(
                "--description wcs goes with --within N, the number of events in a row that a "
                "pattern must lie in. --window only cuts the input."
            )
        if entropy is not None and not 0 <= entropy < 64:
            raise InputError(f"--max-entropy is a number of bits, 0 or more, not {entropy}.")
        k = k or (2 if description == "kcs" else None)
        return LatticeOptions(description, strategy, k, within, entropy, filters)

    @property
    def is_whole(self) -> bool:
        """Whether it gives every concept of its description."""
        return self.strategy == "simple" and self.max_entropy is None and not self.filters

    @property
    def has_own_parts(self) -> bool:
        names = (self.description, self.strategy)
        return bool(self.filters) or not all(isinstance(name, str) for name in names)

    def given(self) -> dict[str, Any]:
        """The options that are set, as plain values."""
        parts = {name: _name(vars(self)[name]) for name in ("description", "strategy")}
        values = vars(self) | parts | {"filters": [*map(_name, self.filters)] or None}
        return {name: value for name, value in values.items() if value is not None}

    def tags(self) -> list[str]:
        """
        >>> LatticeOptions("kcs", "aas", k=3, max_entropy=0.5).tags()
        ['kcs3', 'aas', 'entropy0.5']
        """
        tags = [f"{_name(self.description)}{self.k or self.within or ''}", _name(self.strategy)]
        tags += [] if self.max_entropy is None else [f"entropy{float(self.max_entropy)}"]
        return [*tags, *map(_name, self.filters)]


def _require_part(part: object, names: tuple[str, ...], role: str, method: str) -> None:
    if part not in names and (isinstance(part, type) or not hasattr(part, method)):
        raise InputError(
            f"A {role} is one of {', '.join(names)}, or an object with the method `{method}`."
        )


def _name(part: object) -> str:
    return part if isinstance(part, str) else type(part).__name__
