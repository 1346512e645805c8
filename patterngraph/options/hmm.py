"""How a hidden Markov model is to be fitted. It is checked before any work starts."""

from dataclasses import dataclass
from typing import Literal, Self

from patterngraph.errors import InputError
from patterngraph.options.declaring import Options, flag, option, tags_of
from patterngraph.options.values import FLAG, count, number, one_of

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


_SIZE = count(most=1000)


@dataclass(frozen=True)
class HmmOptions(Options):
    """None leaves a size or a variation to the architecture."""

    architecture: Architecture = option(one_of(Architecture), "Of the network.", "multi-path")
    paths: int | None = option(_SIZE, "Of multi-path. Default: 3.")
    events: int | None = option(_SIZE, "The most itemsets on a path.")
    event_size: int | None = option(_SIZE, "The most items in one of those.")
    states: int | None = option(_SIZE, "The main states of full, motif or left-to-right.")
    end: bool | None = option(FLAG, "Whether a sequence must pass all of a path.")
    deletes: bool | None = option(FLAG, "Whether it may skip main states.")
    recurrent: bool | None = option(FLAG, "Whether it may have a pattern more than once.")
    start: Start = option(
        one_of(Start), "From patterns that stand out, or equal emissions.", "seeds"
    )
    training: Training = option(one_of(Training), "The algorithm.", "viterbi")
    iterations: int = option(_SIZE, "Of training, at most.", 30)
    rounds: int = option(_SIZE, "Of learning and masking, at most.", 8)
    decay: float = option(
        number(0.5, 1, metavar="FACTOR"), "Each further item lowers the threshold by this.", 0.97
    )
    max_length: int | None = option(_SIZE, "Decode all patterns of up to N items.")
    seed: int = option(count(least=0), "The same one gives the same model.", 0)

    def checked(self) -> Self:
        for name in sorted({*_TAKES["multi-path"], "states"} - {*_TAKES[self.architecture]}):
            if vars(self)[name] is not None:
                raise InputError(
                    f"{flag(name)} does not apply to --architecture={self.architecture}."
                )
        return self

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

    def tags(self) -> list[str]:
        """
        >>> HmmOptions("spa", end=False, seed=2).tags()
        ['hmm', 'spa', 'endFalse', 'seed2']
        """
        options = {name: value for name, value in self.given().items() if name != "architecture"}
        return ["hmm", self.architecture, *tags_of(options)]
