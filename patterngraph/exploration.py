"""How NextPriorityConcept is to build a lattice, and the protocols for one's own parts of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypedDict, get_args, runtime_checkable

from patterngraph.constraints import count_of
from patterngraph.errors import InputError

if TYPE_CHECKING:
    from patterngraph.lattice.views import Node, Selectors
    from patterngraph.predicates import Predicate
    from patterngraph.sequences.database import Database

DescriptionName = Literal["mcs", "pcs", "kcs", "wcs"]
StrategyName = Literal["simple", "aas"]


@runtime_checkable
class Description(Protocol):
    def predicates(self, database: "Database", min_support: int) -> Iterable["Predicate"]:
        """All that may describe `min_support` or more sequences. Rarer ones do no harm.

        A concept's description is the most specific of these that all its sequences satisfy.
        """


@runtime_checkable
class Strategy(Protocol):
    def selectors(self, concept: "Node") -> Iterable["Predicate"]:
        """Predicates by which to cut smaller concepts out of this one."""


@runtime_checkable
class Filter(Protocol):
    def passes(self, selectors: "Selectors") -> Iterable[bool]:
        """For each of the selectors of one concept, whether to use it."""


class Exploring(TypedDict, total=False):
    """The fields of `Exploration`, as keyword arguments."""

    description: DescriptionName | Description | None
    strategy: StrategyName | Strategy | None
    k: int | None
    within: int | None
    max_entropy: float | None
    filters: Iterable[Filter] | None


@dataclass(frozen=True)
class Exploration:
    """In a stored run, a caller's own parts are only their names."""

    description: str | Description = "mcs"
    strategy: str | Strategy = "simple"
    k: int | None = None
    within: int | None = None
    max_entropy: float | None = None
    filters: tuple[Filter, ...] = ()

    @staticmethod
    def of(given: Exploring) -> "Exploration | None":
        if all(given.get(name) is None for name in Exploring.__optional_keys__):
            return None
        description, strategy = given.get("description") or "mcs", given.get("strategy") or "simple"
        k, within = (count_of(given.get(name), name) for name in ("k", "within"))
        entropy, filters = given.get("max_entropy"), tuple(given.get("filters") or ())
        _require_part(description, get_args(DescriptionName), Description, "predicates")
        _require_part(strategy, get_args(StrategyName), Strategy, "selectors")
        if not all(isinstance(each, Filter) for each in filters):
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
        return Exploration(description, strategy, k, within, entropy, filters)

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
        >>> Exploration("kcs", "aas", k=3, max_entropy=0.5).tags()
        ['kcs3', 'aas', 'entropy0.5']
        """
        tags = [f"{_name(self.description)}{self.k or self.within or ''}", _name(self.strategy)]
        tags += [] if self.max_entropy is None else [f"entropy{float(self.max_entropy)}"]
        return [*tags, *map(_name, self.filters)]


def _require_part(part: object, names: tuple[str, ...], protocol: type, method: str) -> None:
    if part not in names and (isinstance(part, type) or not isinstance(part, protocol)):
        raise InputError(
            f"A {protocol.__name__.lower()} is one of {', '.join(names)}, "
            f"or an object with the method `{method}`."
        )


def _name(part: object) -> str:
    return part if isinstance(part, str) else type(part).__name__
