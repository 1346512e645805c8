"""Patterns as features for scikit-learn."""

from typing import Any, Literal, Self

import numpy as np

from patterngraph.analysis.findings.features import telling_patterns
from patterngraph.compiled import Array
from patterngraph.errors import InputError, PatternGraphError
from patterngraph.options.job import Job
from patterngraph.options.keywords import ReadKeywords
from patterngraph.options.kinds import MAX_PATTERNS, Kind
from patterngraph.options.reading import ReadOptions
from patterngraph.options.support import SupportLike
from patterngraph.options.values import count_of
from patterngraph.pipeline.jobs import run_job
from patterngraph.pipeline.result import OrdersResult
from patterngraph.ragged import Ragged
from patterngraph.readers.labels import labelled
from patterngraph.readers.source import read
from patterngraph.sequences.containment import Scanner, rows_by_sequence
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import MAX_WEIGHT, within_limits
from patterngraph.sequences.notation import events_of, write
from patterngraph.sequences.shaping import with_cases, with_items
from patterngraph.sequences.steps import decode
from patterngraph.tables import import_pandas

try:
    from scipy import sparse
    from sklearn import get_config
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError:
    raise PatternGraphError(
        "PatternVectorizer needs scikit-learn: pip install 'patterngraph[sklearn]'"
    ) from None

USUAL_TOP = 50  # patterns that are chosen by the labels


class PatternVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A column for each pattern or partial order that `fit` mines: 1 if a sequence has it.

    The kind "discriminative" chooses the `top` patterns that best tell the classes of `y` apart.
    A data frame is read as `patterngraph.read` would, with the keywords in `reading`.

    >>> vectorizer = PatternVectorizer("closed", 2).fit(["a b", "a c b", "c"])
    >>> vectorizer.get_feature_names_out().tolist(), vectorizer.transform(["a x b"]).toarray()
    (['a b', 'c'], array([[1., 0.]]))
    """

    reading: ReadKeywords | None = None  # for a pickle that lacks it

    def __init__(
        self,
        kind: Kind | Literal["discriminative"] = "generators",
        min_support: SupportLike | None = None,
        *,
        top: int | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        max_patterns: int = MAX_PATTERNS,
        threads: int | None = None,
        reading: ReadKeywords | None = None,
    ) -> None:
        self.kind, self.min_support, self.top = kind, min_support, top
        self.min_length, self.max_length = min_length, max_length
        self.max_patterns, self.threads, self.reading = max_patterns, threads, reading

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:  # noqa: N803
        """A sequence counts as often as its `sample_weight` says, or else its own weight."""
        database = self._cases(X)
        if self.kind == "discriminative":
            self._choose(_weighted(_labelled(database, y), sample_weight))
            return self
        options = self.get_params()
        del options["reading"]
        job = Job.to_mine(options.pop("min_support"), options)
        result = run_job(_weighted(database, sample_weight), job, with_extents=False)
        self.items_, self.patterns_ = result.database.names, result.patterns.steps
        alone = Ragged.alone(len(result.patterns))
        self.features_ = result.lattice.intents if isinstance(result, OrdersResult) else alone
        self.min_support_ = result.min_support
        return self

    def _choose(self, database: Database) -> None:
        if self.min_support or self.min_length or self.max_length:
            raise InputError("Of the limits, only top applies to the kind 'discriminative'.")
        top = count_of(USUAL_TOP if self.top is None else self.top, "--top")
        self.items_, self.patterns_ = database.names, telling_patterns(database, top)
        self.features_ = Ragged.alone(self.patterns_.n_rows)

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:  # noqa: N803
        database = self._cases(X)  # an iterator can be read only once
        return self.fit(database, y, sample_weight)._matrix(database)

    def transform(self, X: Any) -> Any:  # noqa: N803
        """A sparse matrix, or a data frame after `set_output`. It has a row for each case.

        A sequence fits a partial order if it has all of its patterns.
        """
        check_is_fitted(self)
        return self._matrix(self._cases(X))

    def _cases(self, given: Any) -> Database:
        """A frame with one column has a sequence in each row."""
        if isinstance(given, Database):
            return given
        if isinstance(given, str | dict):
            raise InputError(
                "Give a list of sequences, a data frame, or what `read` makes of a log."
            )
        if hasattr(type(given), "columns"):
            if len(given.columns) > 1 or self.reading:
                return read(given, ReadOptions.of(self.reading or {}))
            given = given[given.columns[0]].to_list()
        return Database.of([events_of(each) for each in given])

    def _matrix(self, database: Database) -> Any:
        sequences = database.in_codes_of(self.items_)
        scanner, features, rows = Scanner(self.patterns_), self.features_, [Ragged.of([])]
        for start in range(0, sequences.n_rows, 64):
            batch = sequences.span(start, start + 64)
            fits = np.bitwise_and.reduceat(
                scanner.scan(batch)[features.values], features.starts[:-1]
            )
            rows.append(rows_by_sequence(fits, batch.n_rows))
        columns, starts = Ragged.stack(rows)
        shape = sequences.n_rows, features.n_rows
        matrix = sparse.csr_matrix((np.ones(len(columns)), columns, starts), shape)

        configured = getattr(self, "_sklearn_output_config", {})
        output = configured.get("transform", get_config()["transform_output"])
        if output == "pandas" and database.case_ids:  # its rows are not those of what was given
            return import_pandas().DataFrame(matrix.toarray(), database.case_ids)
        return matrix if output == "default" else matrix.toarray()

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


def _labelled(database: Database, labels: Any) -> Database:
    """A Series goes by its index only where the cases have ids."""
    if labels is not None:
        database = labelled(database, labels if database.case_ids else [*labels])
    if len(database.classes) < 2:
        raise InputError("The kind 'discriminative' needs a y with two classes or more.")
    return database


def _weighted(database: Database, given: Any) -> Database:
    if not database.names:
        raise InputError("There is no sequence with an event.")
    if given is None:
        return within_limits(database)
    weights = np.asarray(given)
    is_valid = weights.dtype.kind in "iuf" and weights.shape == (len(database),) and weights.any()
    if not (is_valid and np.all((weights >= 0) & (weights <= MAX_WEIGHT) & (weights % 1 == 0))):
        raise InputError("sample_weight needs a count of 0 or more for each sequence, not all 0.")
    database = database.with_column("weight", weights.astype(np.int64).tolist())
    return within_limits(with_items(with_cases(database, weights > 0), database.code_of))
