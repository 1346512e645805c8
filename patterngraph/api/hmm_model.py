"""A fitted hidden Markov model: its probabilities, samples and pictures."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Unpack

import numpy as np

from patterngraph.api.queries import fetchable
from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.hmm.network import SILENT, Network, symbols_of
from patterngraph.hmm.probabilities import PatternProbabilities, probability_of
from patterngraph.hmm.sampling import sample
from patterngraph.hmm.trellis import count
from patterngraph.options.declaring import takes
from patterngraph.options.keywords import ReadKeywords
from patterngraph.options.reading import READ_OPTIONS, ReadOptions
from patterngraph.options.shaping import ShapingOptions
from patterngraph.options.values import count_of
from patterngraph.pipeline.shaping import shape_sequence
from patterngraph.sequences.completion import by_completion
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import require_few
from patterngraph.sequences.notation import SequenceLike, events_of, write_item
from patterngraph.sequences.steps import deduplicate
from patterngraph.tables import Row, Table
lazy from patterngraph.export.svg import picture
lazy from patterngraph.pipeline.sources import read_new_cases
lazy from patterngraph.readers.source import Source

SHOWN = 3  # emissions of a state
LIKELY = 0.01  # the least probability of an emission or a transition that is drawn


class Model:
    """A network for each round of learning. The first saw all the data, and models sequences."""

    def __init__(
        self,
        items: Sequence[str],
        networks: Sequence[Network],
        conventions: Conventions | None = None,
        shaping: ShapingOptions | None = None,
    ) -> None:
        self.items, self.networks = tuple(items), list(networks)
        self._conventions, self._shaping = conventions or Conventions(), shaping or ShapingOptions()

    def __repr__(self) -> str:
        return f"<Model: {' + '.join(str(len(network)) for network in self.networks)} states>"

    def probability(self, pattern: SequenceLike) -> float:
        """That a sequence contains the pattern: the highest that any round gives it."""
        code_of, events = self._codes, events_of(pattern)
        if not all(item in code_of for itemset in events for item in itemset):
            return 0.0
        codes = tuple(tuple(code_of[item] for item in itemset) for itemset in events)
        return probability_of(codes, self._probabilities)

    def score(self, sequence: SequenceLike) -> float:
        """The natural logarithm of the probability of exactly this sequence, once it is shaped."""
        events = shape_sequence(events_of(sequence), self._shaping)
        return float(self._scores(Database.of([events]))[0])

    @takes(READ_OPTIONS)
    def score_many(self, source: Source, **reading: Unpack[ReadKeywords]) -> Table:
        """A row for each sequence. Where its probability is 0, the logarithms are None."""

        database = read_new_cases(
            fetchable(source), ReadOptions.of(reading), self._conventions, self._shaping
        )
        database = by_completion(database, "Hidden Markov models")
        scores, lengths = self._scores(database), symbols_of(database.steps, 0).sizes
        figures = (
            np.where(np.isfinite(scores), each, np.array(None))
            for each in (scores, scores / lengths)
        )
        names = "sequence", "log_probability", "per_symbol"
        rows = zip(database.cases, *figures, strict=True)
        return Table((dict(zip(names, row, strict=True)) for row in rows), names)

    def sample(self, count: int, seed: int = 0) -> Database:
        """Random sequences. The same seed gives the same ones."""
        require_few(10 * count_of(count, "--count"), "The sample")
        random = np.random.RandomState(count_of(seed, "--seed", least=0))
        return Database(self.items, sample(self.networks[0], int(count), random))

    def states(self, round: int = 1) -> Table:
        """Each state with its likeliest emissions, and the states that it leads to."""
        network = self._network(round)
        rows: list[Row] = [
            {"state": name, "role": role, "emits": emits, "next": []}
            for name, role, emits in zip(
                network.names, network.roles, self._emits(network), strict=True
            )
        ]
        for source, target, probability in network.edges(LIKELY):
            rows[source]["next"].append(f"{network.names[target]} {probability:.0%}")
        return Table(
            row | {name: ", ".join(row[name]) for name in ("emits", "next")} for row in rows
        )

    def to_svg(self, round: int = 1, *, probabilities: bool = True) -> str:

        network = self._network(round)
        states = zip(network.names, self._emits(network), strict=True)
        labels = [[name, *emits] if probabilities else [name] for name, emits in states]
        notes = {(source, target): f"{p:.0%}" for source, target, p in network.edges(LIKELY)}
        return picture(
            labels, [*notes], [*notes.values()] if probabilities else [], tones=network.roles
        )

    def _repr_svg_(self) -> str:
        return self.to_svg()

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.items)}

    @cached_property
    def _probabilities(self) -> list[PatternProbabilities]:
        return [PatternProbabilities(network) for network in self.networks]

    def _network(self, round: int) -> Network:
        if not 1 <= round <= len(self.networks):
            raise InputError(f"The model has rounds 1 to {len(self.networks)}.")
        return self.networks[round - 1]

    def _scores(self, database: Database) -> Array:
        steps = database.in_codes_of(self.items).steps
        distinct, merged_into = deduplicate(steps)
        symbols = symbols_of(distinct, len(self.items))
        scores = count(self.networks[0], symbols, np.zeros(distinct.n_rows), False, None).scores
        return np.where(steps.sizes < database.steps.sizes, -np.inf, scores[merged_into])

    def _emits(self, network: Network) -> list[list[str]]:
        """By state. What insert states emit is the background, which says little."""
        names = [*('"$"' if item == "$" else write_item(item) for item in self.items), "$"]
        best = np.argsort(-network.emissions, axis=1, kind="stable")[:, :SHOWN].tolist()
        texts = [
            [f"{names[symbol]} {row[symbol]:.0%}" for symbol in symbols if row[symbol] >= LIKELY]
            for row, symbols in zip(network.emissions, best, strict=True)
        ]
        return [
            [] if table == SILENT or role == "insert" else texts[table]
            for table, role in zip(network.tables, network.roles, strict=True)
        ]
