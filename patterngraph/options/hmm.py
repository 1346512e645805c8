"""How a hidden Markov model is to be fitted. It is checked before any work starts."""

from dataclasses import dataclass, fields
from typing import Any, Literal, TypedDict, get_args

from patterngraph.errors import InputError
from patterngraph.options.constraints import count_of, flag

Architecture = Literal["multi-path", "spa", "ipa", "coia", "left-to-right", "motif", "full"]
Training = Literal["viterbi", "baum-welch"]
Start = Literal["seeds", "uniform"]

USUAL_SUPPORT = "2.5%"
# The options that shape each architecture.
_TAKES = {
    "multi-path": ("paths", "events", "event_size", "end", "deletes", "recurrent"),
    "spa": ("events", "event_size", "end", "deletes", "recurrent"),
    "ipa": ("events", "end", "deletes", "recurrent"),
    "coia": ("event_size", "end", "deletes", "recurrent"),
    "left-to-right": ("states", "deletes"),
    "motif": ("states", "end", "recurrent"),
    "full": ("states",),
}


class HmmKeywords(TypedDict, total=False):
    """The fields of `HmmOptions`, as keyword arguments."""

    architecture: Architecture
    paths: int
    events: int
    event_size: int
    states: int
    end: bool
    deletes: bool
    recurrent: bool
    start: Start
    training: Training
    iterations: int
    rounds: int
    decay: float
    max_length: int
    seed: int


@dataclass(frozen=True)
class HmmOptions:
    """None leaves a size or a variation to the architecture."""

    architecture: Architecture = "multi-path"
    paths: int | None = None
    events: int | None = None
    event_size: int | None = None
    states: int | None = None
    end: bool | None = None
    deletes: bool | None = None
    recurrent: bool | None = None
    start: Start = "seeds"
    training: Training = "viterbi"
    iterations: int = 30
    rounds: int = 8
    decay: float = 0.97
    max_length: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in (
            ("architecture", Architecture),
            ("start", Start),
            ("training", Training),
        ):
            if vars(self)[name] not in get_args(choices):
                raise InputError(f"{flag(name)} must be one of: {', '.join(get_args(choices))}.")
        for name in (
            "paths",
            "events",
            "event_size",
            "states",
            "iterations",
            "rounds",
            "max_length",
        ):
            if (count_of(vars(self)[name], name) or 0) > 1000:
                raise InputError(f"{flag(name)} must be at most 1,000.")
        count_of(self.seed, "seed", least=0)
        if not 0.5 <= self.decay <= 1:
            raise InputError(f"--decay must be from 0.5 to 1, not {self.decay}.")
        for name in sorted({*_TAKES["multi-path"], "states"} - {*_TAKES[self.architecture]}):
            if vars(self)[name] is not None:
                raise InputError(
                    f"{flag(name)} does not apply to --architecture {self.architecture}."
                )

    @property
    def n_paths(self) -> int:
        return self.paths or (3 if self.architecture == "multi-path" else 1)

    @property
    def n_states(self) -> int:
        return self.states or {"full": 10, "motif": 3}.get(self.architecture, 14)

    @property
    def must_end(self) -> bool:
        """Whether a sequence has to pass all of a path, if only by its delete states."""
        return self.architecture in ("multi-path", "spa") if self.end is None else self.end

    @property
    def has_deletes(self) -> bool:
        return self.architecture != "ipa" if self.deletes is None else self.deletes

    @property
    def recurs(self) -> bool:
        return self.architecture in ("motif", "coia") if self.recurrent is None else self.recurrent

    @property
    def is_seeded(self) -> bool:
        return self.start == "seeds" and self.architecture != "full"

    @property
    def blank_shape(self) -> tuple[int, int]:
        """The itemsets of a path with no seed, and the main states of each."""
        if "states" in _TAKES[self.architecture]:
            return 1, self.n_states
        return self._shape(self.events or 8, self.event_size or 4)

    @property
    def largest_shape(self) -> tuple[int, int]:
        """Likewise the most for a seed."""
        return self._shape(self.events or 1000, self.event_size or 8)

    def _shape(self, events: int, size: int) -> tuple[int, int]:
        return (
            1 if self.architecture == "coia" else events,
            1 if self.architecture == "ipa" else size,
        )

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((each.name, getattr(self, each.name), each.default) for each in fields(self))
        return {name: value for name, value, default in values if value != default}

    def tags(self) -> list[str]:
        """
        >>> HmmOptions("spa", end=False, seed=2).tags()
        ['hmm', 'spa', 'endFalse', 'seed2']
        """
        options = {name: value for name, value in self.given().items() if name != "architecture"}
        tags = (f"{name.replace('_', '')}{value}" for name, value in options.items())
        return ["hmm", self.architecture, *tags]
