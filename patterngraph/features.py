"""Patterns as features for scikit-learn."""

from collections.abc import Iterable
from itertools import compress
from typing import Any, Self

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError, PatternGraphError
from patterngraph.options.job import Job
from patterngraph.options.kinds import MAX_PATTERNS, Kind
from patterngraph.options.support import SupportLike
from patterngraph.pipeline.jobs import run_job
from patterngraph.pipeline.result import OrdersResult
from patterngraph.ragged import Ragged
from patterngraph.readers.formats.lists import read_lists
from patterngraph.sequences.containment import Scanner, rows_by_sequence
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import MAX_WEIGHT, within_limits
from patterngraph.sequences.notation import SequenceLike, events_of, write
from patterngraph.sequences.steps import decode

try:
    from scipy import sparse
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise PatternGraphError(
        "PatternVectorizer needs scikit-learn: pip install 'patterngraph[sklearn]'"
    ) from None


class PatternVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A column for each pattern or partial order that `fit` mines: 1 if a sequence has it.

    >>> vectorizer = PatternVectorizer("closed", 2).fit(["a b", "a c b", "c"])
    >>> vectorizer.get_feature_names_out().tolist(), vectorizer.transform(["a x b"]).toarray()
    (['a b', 'c'], array([[1., 0.]]))
    """

    def __init__(
        self,
        kind: Kind = "generators",
        min_support: SupportLike | None = None,
        *,
        top: int | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        max_patterns: int = MAX_PATTERNS,
        threads: int | None = None,
    ) -> None:
        self.kind, self.min_support, self.top = kind, min_support, top
        self.min_length, self.max_length = min_length, max_length
        self.max_patterns, self.threads = max_patterns, threads

    def fit(self, X: Iterable[SequenceLike], y: Any = None, sample_weight: Any = None) -> Self:  # noqa: N803
        """A sequence counts as often as its `sample_weight` says, or else its own weight."""
        options = self.get_params()
        job = Job.to_mine(options.pop("min_support"), options)
        result = run_job(_weighted(_listed(X), sample_weight), job, with_extents=False)
        self.items_, self.patterns_ = result.database.names, result.patterns.steps
        alone = Ragged.alone(len(result.patterns))
        self.features_ = result.lattice.intents if isinstance(result, OrdersResult) else alone
        self.min_support_ = result.min_support
        return self

    def fit_transform(
        self,
        X: Iterable[SequenceLike],  # noqa: N803
        y: Any = None,
        sample_weight: Any = None,
    ) -> Any:
        sequences = _listed(X)  # an iterator can be read only once
        return self.fit(sequences, y, sample_weight).transform(sequences)

    def transform(self, X: Iterable[SequenceLike]) -> Any:  # noqa: N803
        """A sparse matrix. A sequence fits a partial order if it has all of its patterns."""
        check_is_fitted(self)
        steps = Database.of([events_of(each) for each in _listed(X)]).in_codes_of(self.items_)
        scanner, features, rows = Scanner(self.patterns_), self.features_, [Ragged.of([])]
        for start in range(0, steps.n_rows, 64):
            batch = steps.span(start, start + 64)
            fits = np.bitwise_and.reduceat(
                scanner.scan(batch)[features.values], features.starts[:-1]
            )
            rows.append(rows_by_sequence(fits, batch.n_rows))
        columns, starts = Ragged.stack(rows)
        shape = steps.n_rows, features.n_rows
        return sparse.csr_matrix((np.ones(len(columns)), columns, starts), shape)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Each pattern as it is typed. Those of a partial order have ` & ` between them."""
        check_is_fitted(self)
        rows = range(self.patterns_.n_rows)
        written = [write(decode(self.patterns_.row(row), self.items_)) for row in rows]
        names = [" & ".join(written[pattern] for pattern in row) for row in self.features_.lists()]
        return np.array(names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _weighted(sequences: Any, given: Any) -> Database:
    if given is None and isinstance(sequences, Database):
        given = sequences.weights
    if given is None:
        return read_lists(list(sequences))
    weights = np.asarray(given)
    is_valid = weights.dtype.kind in "iuf" and weights.shape == (len(sequences),) and weights.any()
    if not (is_valid and np.all((weights >= 0) & (weights <= MAX_WEIGHT) & (weights % 1 == 0))):
        raise InputError("sample_weight needs a count of 0 or more for each sequence, not all 0.")
    counts = weights[weights > 0].astype(np.int64).tolist()
    database = read_lists(list(compress(sequences, weights)))
    return within_limits(database.with_column("weight", counts))


def _listed(sequences: Any) -> Database | list[Any]:
    if isinstance(sequences, str | dict) or hasattr(type(sequences), "columns"):
        raise InputError("Give a list of sequences, or what patterngraph.read makes of a log.")
    return sequences if isinstance(sequences, Database) else list(sequences)
