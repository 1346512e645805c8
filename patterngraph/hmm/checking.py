"""Counting decoded patterns in the data, so that each probability comes with a true support."""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.hmm.learning import Learned
from patterngraph.hmm.probabilities import PatternProbabilities, probability_of
from patterngraph.progress import stage
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import weigh
from patterngraph.sequences.maximal import maximal_indices
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import steps_of
from patterngraph.sequences.weights import merged_weights


class Checked(NamedTuple):
    patterns: Patterns
    probabilities: Array
    is_maximal: Array


def check(learned: Learned, database: Database, threads: int | None) -> Checked:
    decoded, rounds = (
        sorted(learned.patterns, key=steps_of),
        [*map(PatternProbabilities, learned.networks)],
    )
    with stage("Scoring the patterns"):
        probabilities = np.array([probability_of(pattern, rounds) for pattern in decoded])
    steps = Ragged.of(map(steps_of, decoded))
    extents, merged_into = Scanner(steps).extents(database.sequences)
    supports = weigh(extents, merged_weights(merged_into, database.weights))
    patterns = Patterns(steps, supports, extents, merged_into)
    is_maximal = np.zeros(len(patterns), bool)
    is_maximal[maximal_indices(steps, np.zeros(len(patterns)), threads)] = True
    return Checked(patterns, probabilities, is_maximal)
