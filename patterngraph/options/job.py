"""What a caller asks to have mined. A job is checked when it is made, before any work starts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, cast, get_args

from patterngraph.errors import InputError
from patterngraph.options.constraints import Constraints, FilterOptions, GapOptions, count_of, flag
from patterngraph.options.hmm import USUAL_SUPPORT, HmmKeywords, HmmOptions
from patterngraph.options.kinds import MAX_CONCEPTS, MAX_PATTERNS, Kind
from patterngraph.options.lattice import LatticeKeywords, LatticeOptions
from patterngraph.options.reading import ReadKeywords, ReadOptions
from patterngraph.options.support import Support, SupportLike

SUMMARY_LIMIT = 100  # concepts that a run ranks


class MineKeywords(Constraints, LatticeKeywords, ReadKeywords, total=False):
    """The keyword arguments of `mine`."""

    kind: Kind
    top: int | None
    with_generators: bool
    from_closed: bool
    complete: bool
    max_patterns: int
    max_concepts: int
    threads: int | None
    scheduler: object


class FitKeywords(HmmKeywords, ReadKeywords, total=False):
    """The keyword arguments of `fit`."""

    max_patterns: int
    threads: int | None


@dataclass(frozen=True)
class Job:
    support: Support | None = None  # None has one chosen
    kind: Kind | Literal["hmm"] = "orders"
    max_patterns: int = MAX_PATTERNS
    threads: int | None = None  # None is all cores
    top: int | None = None
    filters: FilterOptions = FilterOptions()  # noqa: RUF009 - it is frozen
    gaps: GapOptions = GapOptions()  # noqa: RUF009
    with_generators: bool = False
    from_closed: bool = False  # the source holds closed sequences, not data
    complete: bool = False
    exploration: LatticeOptions | None = None  # for NextPriorityConcept
    max_concepts: int = MAX_CONCEPTS
    fitting: HmmOptions | None = None  # for a hidden Markov model
    scheduler: object = None  # the address of a Dask scheduler, or a client

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind) and not self.fitting:
            raise InputError(f"The kind must be one of: {', '.join(get_args(Kind))}.")
        for name in ("max_patterns", "max_concepts", "threads"):
            if (value := vars(self)[name]) is not None and value < 1:
                raise InputError(f"{flag(name)} must be 1 or more, not {value}.")
        self._check_lattice()
        if self.gaps and self.kind in ("orders", "generators"):
            raise InputError(
                "Under gaps, a sequence can contain a pattern and not a part of it, so "
                f"{'partial orders' if self.kind == 'orders' else 'generators'} are not defined. "
                "Give --kind closed, frequent or maximal."
            )
        if self.with_generators and self.kind != "orders":
            raise InputError(
                "--with-generators adds them to partial orders. Use --kind generators."
            )
        if self.from_closed and (self.kind != "orders" or self.with_generators):
            raise InputError("--from-closed builds partial orders. Other kinds need the data.")
        if self.from_closed and (self.filters or self.top):
            raise InputError(
                "--from-closed keeps all that the file has, down to any --min-support."
            )
        if self.top and self.kind == "maximal" and not self.support:
            raise InputError("Which patterns are maximal depends on --min-support: give it too.")

    def _check_lattice(self) -> None:
        others = [name for name in self.shaping() if name not in LatticeKeywords.__optional_keys__]
        others += ["kind"] * (self.kind != "orders")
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

    @staticmethod
    def of(support: SupportLike | None, options: MineKeywords) -> tuple["Job", ReadKeywords]:
        """The job, and those of the options that are for reading its source."""
        if unknown := options.keys() - MineKeywords.__optional_keys__:
            raise TypeError(f"mine() got an unexpected keyword argument {min(unknown)!r}")
        job = Job(
            None if support is None else Support.parse(support),
            options.get("kind", "orders"),
            options.get("max_patterns", MAX_PATTERNS),
            options.get("threads"),
            count_of(options.get("top"), "top"),
            FilterOptions.of(options),
            GapOptions.of(options),
            bool(options.get("with_generators")),
            bool(options.get("from_closed")),
            bool(options.get("complete")),
            LatticeOptions.of(options),
            options.get("max_concepts", MAX_CONCEPTS),
            scheduler=options.get("scheduler"),
        )
        return job, _among(options, ReadKeywords)

    @staticmethod
    def to_fit(support: SupportLike | None, options: FitKeywords) -> tuple["Job", ReadKeywords]:
        if unknown := options.keys() - FitKeywords.__optional_keys__:
            raise TypeError(f"fit() got an unexpected keyword argument {min(unknown)!r}")
        job = Job(
            Support.parse(USUAL_SUPPORT if support is None else support),
            "hmm",
            options.get("max_patterns", MAX_PATTERNS),
            options.get("threads"),
            fitting=HmmOptions(**_among(options, HmmKeywords)),
        )
        return job, _among(options, ReadKeywords)

    def shaping(self) -> dict[str, Any]:
        """The options, beyond kind and support, that shape the result, as `of` takes them."""
        own = ("top", "with_generators", "from_closed", "complete")
        given = {name: vars(self)[name] for name in own if vars(self)[name]}
        given |= self.filters.given() | self.gaps.given()
        plan = self.exploration or self.fitting
        return given | (plan.given() if plan else {})

    @staticmethod
    def stored(support: int, kind: str, shaping: dict[str, Any]) -> "Job":
        """The job of a stored run. A caller's own parts of an exploration cannot run again."""
        if kind == "hmm":
            return Job.to_fit(support, cast(FitKeywords, shaping))[0]
        options = dict(shaping)
        plan = {
            name: options.pop(name) for name in LatticeKeywords.__optional_keys__ & options.keys()
        }
        job = Job.of(support, cast(MineKeywords, options | {"kind": kind}))[0]
        return replace(job, exploration=LatticeOptions(**plan)) if plan else job

    def run_name(self, dataset: str, reading: ReadKeywords) -> str:
        """A name made of everything that shapes the result. It has no %, which cron would eat.

        >>> Job.of(0.2, {"top": 5, "min_length": 2})[0].run_name("sepsis", {"window": 9})
        'sepsis-orders-20pct-top5-minlength2-window9'
        """
        plan = self.exploration or self.fitting
        what = plan.tags() if plan else [self.kind]
        tags = [*what, str(self.support or "auto"), *[f"top{self.top}"] * bool(self.top)]
        tags += self.filters.tags() + self.gaps.tags()
        tags += ["generators"] * self.with_generators + ["fromclosed"] * self.from_closed
        tags += ["complete"] * self.complete
        tags += ReadOptions(**reading).tags()
        return f"{dataset}-{'-'.join(tags).replace('%', 'pct')}"


def _among(options: Mapping[str, Any], group: Any) -> Any:
    """Those of the options that a `TypedDict` names."""
    return {name: value for name, value in options.items() if name in group.__optional_keys__}
