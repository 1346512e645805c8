"""All that a caller asks of one run. It is checked before any work starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from patterngraph.errors import InputError
from patterngraph.options.constraints import FilterOptions, GapOptions
from patterngraph.options.declaring import Options, flag, option, tags_of
from patterngraph.options.hmm import USUAL_SUPPORT, HmmOptions
from patterngraph.options.kinds import MAX_CONCEPTS, MAX_PATTERNS, Kind
from patterngraph.options.lattice import LatticeOptions
from patterngraph.options.paths import names_dataset
from patterngraph.options.reading import READ_OPTIONS, ReadOptions
from patterngraph.options.shaping import SHAPING_OPTIONS, ShapingOptions
from patterngraph.options.support import Support, SupportLike
from patterngraph.options.values import FLAG, count, one_of, text

SUMMARY_LIMIT = 100  # concepts that a run ranks
USUAL_PATHWAYS, PATHWAYS_LIMIT = 10, 100
_BUDGET = count(most=10**18)


@dataclass(frozen=True)
class Job(Options):
    support: Support | None = None  # None has one chosen
    kind: Kind | Literal["hmm"] = option(one_of(Kind), "What to find.", "orders")
    top: int | None = option(count(metavar="K"), "Only so many of the most frequent, and any ties.")
    with_generators: bool = option(FLAG, "Add each concept's generators.", False)
    from_closed: bool = option(FLAG, "The file has another miner's closed sequences.", False)
    complete: bool = option(FLAG, "Add the concepts that are no valid pairs.", False)
    max_patterns: int = option(_BUDGET, "Stop with an error past this many.", MAX_PATTERNS)
    max_concepts: int = option(_BUDGET, "The same, for a whole lattice.", MAX_CONCEPTS)
    threads: int | None = option(count(), "Default: all cores.")
    scheduler: object = option(text("ADDRESS"), "A Dask cluster, such as tcp://host:8786.")

    reading: ReadOptions = field(default_factory=ReadOptions)
    shaping: ShapingOptions = field(default_factory=ShapingOptions)
    filters: FilterOptions = field(default_factory=FilterOptions)
    gaps: GapOptions = field(default_factory=GapOptions)
    exploration: LatticeOptions | None = None  # for NextPriorityConcept
    fitting: HmmOptions | None = None  # for a hidden Markov model

    @staticmethod
    def to_mine(support: SupportLike | None, given: Mapping[str, Any]) -> Job:
        explores = any(given.get(name) is not None for name in LatticeOptions.declared())
        return Job.of(
            given,
            support=None if support is None else Support.parse(support),
            reading=ReadOptions.of(given),
            shaping=ShapingOptions.of(given),
            filters=FilterOptions.of(given),
            gaps=GapOptions.of(given),
            exploration=LatticeOptions.of(given) if explores else None,
        )

    @staticmethod
    def to_fit(support: SupportLike | None, given: Mapping[str, Any]) -> Job:
        return Job.of(
            given,
            kind="hmm",
            support=Support.parse(USUAL_SUPPORT if support is None else support),
            reading=ReadOptions.of(given),
            shaping=ShapingOptions.of(given),
            fitting=HmmOptions.of(given),
        )

    @staticmethod
    def stored(support: int, kind: str, options: dict[str, Any]) -> Job:
        """The job of a stored run. A caller's own parts of a lattice are only names there."""
        if kind == "hmm":
            return Job.to_fit(support, options)
        if "description" in options:
            own = {name: options[name] for name in options.keys() - SHAPING_OPTIONS}
            job = Job.to_mine(support, {name: options.get(name) for name in SHAPING_OPTIONS})
            return replace(job, exploration=LatticeOptions(**own))
        return Job.to_mine(support, options | {"kind": kind})

    def checked(self) -> Self:
        self._check_lattice()
        if self.gaps and self.kind in ("orders", "generators"):
            raise InputError(
                "Under gaps, a sequence can contain a pattern and not a part of it, so "
                f"{'partial orders' if self.kind == 'orders' else 'generators'} are not defined. "
                "Give --kind=closed, --kind=frequent or --kind=maximal."
            )
        if self.with_generators and self.kind != "orders":
            raise InputError(
                "--with-generators adds them to partial orders. Use --kind=generators."
            )
        if self.from_closed and (self.kind != "orders" or self.with_generators):
            raise InputError("--from-closed builds partial orders. Other kinds need the data.")
        if self.from_closed and (self.filters or self.top):
            raise InputError(
                "--from-closed keeps all that the file has, down to any --min-support."
            )
        if self.from_closed and self.shaping:
            raise InputError("--from-closed reads no events, so there are none to shape.")
        if self.top and self.kind == "maximal" and not self.support:
            raise InputError("Which patterns are maximal depends on --min-support: give it too.")
        return self

    def _check_lattice(self) -> None:
        others = [name for name in self.search_options() if name not in LatticeOptions.declared()]
        if self.kind != "orders":
            others.append("kind")
        if self.exploration and others:
            raise InputError(f"{flag(others[0])} does not go with a description or a strategy.")
        if self.complete and self.kind != "orders":
            raise InputError("--complete adds to the lattice of partial orders. Leave out --kind.")
        if self.complete and self.top:
            raise InputError("--top does not go with --complete. Give a higher --min-support.")
        if self.max_concepts != MAX_CONCEPTS and not self.plan:
            raise InputError("--max-concepts goes with --complete. Use --max-patterns.")

    @property
    def plan(self) -> LatticeOptions | None:
        """How to build a lattice that is closed under intersection, if one is asked for."""
        return LatticeOptions() if self.complete else self.exploration

    @property
    def has_pathways(self) -> bool:
        """Whether they are stored with its run."""
        return self.kind == "orders" and not (self.from_closed or self.exploration)

    @property
    def positional(self) -> str | None:
        """What it has that counts the positions of events, and so reads intervals by completion."""
        if self.fitting:
            return "Hidden Markov models"
        if self.exploration and self.exploration.description == "pcs":
            return "Prefixes"
        if self.exploration and self.exploration.within:
            return "Windows"
        return "Gaps and spans" if self.gaps else None

    def is_on_dataset(self, source: object) -> bool:
        return names_dataset(source) and not self.from_closed

    def stored_options(self) -> dict[str, Any]:
        """All that decide the result, beyond kind, support and reading."""
        return self.search_options() | self.shaping.given()

    def search_options(self) -> dict[str, Any]:
        given = {
            name: value for name, value in self.given().items() if name not in ("kind", *LIMITS)
        }
        given |= self.filters.given() | self.gaps.given()
        method = self.exploration or self.fitting
        return given | (method.given() if method else {})

    def run_name(self, dataset: str) -> str:
        """A name made of everything that shapes the result. It has no %, which cron would eat.

        >>> Job.to_mine(0.2, {"top": 5, "min_length": 2, "window": 9}).run_name("sepsis")
        'sepsis-orders-20pct-top5-minlength2-window9'
        """
        method = self.exploration or self.fitting
        tags = [*(method.tags() if method else [self.kind]), str(self.support or "auto")]
        if self.top:
            tags.append(f"top{self.top}")
        tags += self.filters.tags() + tags_of(self.gaps.given())
        flags = {
            "generators": self.with_generators,
            "fromclosed": self.from_closed,
            "complete": self.complete,
        }
        tags += [tag for tag, is_set in flags.items() if is_set] + self.reading.tags()
        tags += self.shaping.tags()
        return f"{dataset}-{'-'.join(tags).replace('%', 'pct')}"


_OWN = Job.declared()
LIMITS = {name: _OWN[name] for name in ("max_patterns", "max_concepts", "threads", "scheduler")}
PATTERN_OPTIONS = _OWN | FilterOptions.declared() | GapOptions.declared()
PATTERN_OPTIONS |= SHAPING_OPTIONS | READ_OPTIONS
LATTICE_OPTIONS = LatticeOptions.declared() | LIMITS | SHAPING_OPTIONS | READ_OPTIONS
MINE_OPTIONS = PATTERN_OPTIONS | LATTICE_OPTIONS
FIT_OPTIONS = HmmOptions.declared() | {name: _OWN[name] for name in ("max_patterns", "threads")}
FIT_OPTIONS |= SHAPING_OPTIONS | READ_OPTIONS
