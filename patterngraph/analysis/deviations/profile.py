"""What a log usually does, learned from the log itself, and a score for each case against that."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from patterngraph.analysis.deviations.implications import Implications
from patterngraph.analysis.deviations.model import Weights, learn
from patterngraph.analysis.deviations.repairs import JUDGEMENT, judge
from patterngraph.analysis.deviations.traces import Alphabet, Traces
from patterngraph.analysis.unfinished import unfinished
from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.progress import stage
from patterngraph.ragged import Ragged
from patterngraph.resources.threads import workers
from patterngraph.sequences.database import Database
from patterngraph.sequences.weights import merged_weights, quantiles

FOLDS = 3  # a case is scored by a model that has not seen it
LEARNED = 400_000  # steps of distinct cases, beyond which a sample is learned
SURPRISING = 4.0  # a case deviates only at a step with a chance below e to the minus this
BROKEN = np.log(100)  # the evidence from which a broken implication is a deviation
CLEAR = 2.0  # odds. In an orderly log, the threshold lies between them and their negative.
USUAL = 0.97  # of the log's cases. The threshold is no higher than their odds.
TOLERATED = 0.2  # over the share of clear deviations: the odds that a case needs at most
DISORDER = -3.0, -2.0  # odds of the plainest quarter, between which a log ceases to have an order


class Scored(NamedTuple):
    """Each array is by variant, and each variant belongs to one model."""

    traces: Traces
    judgements: Array
    breaches: Array
    scores: Array  # above one half for a deviation
    are_counted: Array  # whether the log has the case itself
    by_implication: Array  # whether only a broken implication makes it a deviation


class Profile:
    def __init__(self, database: Database) -> None:
        if database.conventions.patterns_only:
            raise InputError("What came from --from-closed has no cases to learn from.")
        self.database, self.alphabet = database, Alphabet(database)
        self.is_running = unfinished(database)
        self.traces = traces = self.alphabet.traces(database, self.is_running)
        variants, self.counts = (
            traces.variants,
            merged_weights(traces.merged_into, database.weights),
        )
        self.implications = Implications.of(variants, self.counts, len(self.alphabet))

        learned = self.counts
        if len(variants.values) > LEARNED:
            learned = np.random.default_rng(0).binomial(learned, LEARNED / len(variants.values))
        self._folds = np.where(learned > 0, np.arange(len(learned)) % FOLDS, FOLDS)
        rows = np.flatnonzero(learned)

        def without(fold: int) -> Weights:
            counts = learned[rows] - ((self._folds[rows] == fold) & (fold < FOLDS))
            return learn(variants.take(rows[counts > 0]), counts[counts > 0], len(self.alphabet))

        with stage("Learning what is usual"), workers(None) as (threads, _):
            self._models = [*threads.map(without, range(FOLDS + 1))]
        self._judgements = np.zeros(variants.n_rows, JUDGEMENT)
        self._judgements[rows] = self._judge(variants.take(rows), self._folds[rows])
        self._is_judged = learned > 0
        self._threshold = _threshold(self._judgements["odds"][rows], learned[rows])

    @cached_property
    def own(self) -> Scored:
        return self.among(np.arange(len(self.database)))

    def among(self, cases: Array) -> Scored:
        """The scores of some of the log's cases. Others that have not been judged yet score 0."""
        variants, rows = self.traces.variants, np.unique(self.traces.merged_into[cases])
        rows = rows[~self._is_judged[rows]]
        self._judgements[rows] = self._judge(variants.take(rows), self._folds[rows])
        self._is_judged[rows] = True
        scored = self._scored(self.traces, self._judgements, np.ones(variants.n_rows, bool))
        return scored._replace(scores=scored.scores * self._is_judged)

    def score(self, database: Database, is_running: Array, twins: Array) -> Scored:
        """`twins` has for each case the position of the same case in the log, or -1."""
        traces = self.alphabet.traces(database, is_running)
        known = np.append(self.traces.merged_into, -1)[twins]
        groups, merged_into = np.unique([traces.merged_into, known], axis=1, return_inverse=True)
        traces = traces._replace(variants=traces.variants.take(groups[0]), merged_into=merged_into)
        judgements = self._judge(traces.variants, np.append(self._folds, FOLDS)[groups[1]])
        return self._scored(traces, judgements, groups[1] >= 0)

    def _judge(self, variants: Ragged, folds: Array) -> Array:
        judgements = np.zeros(len(folds), JUDGEMENT)
        for fold, model in enumerate(self._models):
            rows = np.flatnonzero(folds == fold)
            judgements[rows] = judge(model, variants.take(rows))
        return judgements

    def _scored(self, traces: Traces, judgements: Array, are_counted: Array) -> Scored:
        breaches = self.implications.breaches(traces.variants, are_counted)
        by_repair = judgements["odds"] - self._threshold
        by_repair = np.where(
            judgements["surprise"] >= SURPRISING, by_repair, _below_zero(by_repair)
        )
        by_rule = breaches["evidence"] - BROKEN
        margins = np.where(by_rule > 0, np.maximum(by_repair, by_rule), by_repair)
        scores = (1 / (1 + np.exp(-margins.clip(-30, 30)))).round(9)
        by_implication = (by_rule > 0) & (by_repair <= 0)
        return Scored(traces, judgements, breaches, scores, are_counted, by_implication)


def _threshold(odds: Array, counts: Array) -> float:
    """It is lower for a log whose cases are all plain, and for one with many clear deviations.

    Where even the plainest quarter of the cases is odd, as in clicks, only the oddest deviate.
    """
    clear = max(counts[odds > CLEAR].sum() / counts.sum(), 1e-9)
    plainest, usual = (quantiles(odds[None], share, counts)[0] for share in (0.25, USUAL))
    orderly = np.clip(min(usual, np.log(TOLERATED / clear)), -CLEAR, CLEAR)
    return float(np.interp(plainest, DISORDER, (orderly, max(orderly, usual))))


def _below_zero(margins: Array) -> Array:
    """In the same order, and nearly the same where they are well below it."""
    return np.asarray(-np.logaddexp(0, -margins))
