"""A run, whether it is stored or in memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Literal, Unpack, overload

lazy import networkx as nx

from patterngraph.analysis.figures import REST, names_pathway
from patterngraph.api.backend import Backend
from patterngraph.api.changes import Changes, find_changes
from patterngraph.api.concepts import Concept, Concepts, Pattern
from patterngraph.api.deviations import Deviation, Deviations, position_of
from patterngraph.api.findings import Findings, explain_outcome
from patterngraph.api.pathways import Pathway, Pathways, checked_top, find_pathways
from patterngraph.errors import ConflictError, InputError, worded
from patterngraph.export.destination import Destination
from patterngraph.export.fields import fields_with
from patterngraph.options.declaring import takes
from patterngraph.options.job import SUMMARY_LIMIT, USUAL_PATHWAYS
from patterngraph.options.keywords import (
    CaseKeywords,
    CompareKeywords,
    OutcomeKeywords,
    ReadKeywords,
    ReportKeywords,
    ShapingKeywords,
)
from patterngraph.options.kinds import noun_of
from patterngraph.options.outcome import OUTCOME_OPTIONS
from patterngraph.options.reading import READ_OPTIONS, ReadOptions
from patterngraph.options.report import REPORT_OPTIONS
from patterngraph.options.shaping import CASE_OPTIONS, SHAPING_OPTIONS, SIDE_OPTIONS, ShapingOptions
from patterngraph.options.support import Support, SupportLike
from patterngraph.options.values import count_of
from patterngraph.sequences.notation import Events, SequenceLike, events_of
from patterngraph.tables import Row, Table
lazy from patterngraph.api.cases import Cases, list_cases
lazy from patterngraph.api.hmm_model import Model
lazy from patterngraph.api.matches import Matches
lazy from patterngraph.api.partial_order import Explanation
lazy from patterngraph.api.report import page_of, write_report
lazy from patterngraph.api.rules import Rules
lazy from patterngraph.export.features import features_of
lazy from patterngraph.export.page.writing import in_frame
lazy from patterngraph.export.writers import destination_of_run, write_result
lazy from patterngraph.hmm.evaluation import evaluate
lazy from patterngraph.pipeline.shaping import shape_sequence
lazy from patterngraph.pipeline.sources import read_new_cases
lazy from patterngraph.readers.source import Source
lazy from patterngraph.sequences.database import Database

IN_NOTEBOOK = 2_000  # concepts on the page that a run shows there


class Run:
    """The result of one mining. Concepts always come by falling support."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def __repr__(self) -> str:
        noun = noun_of(self.kind, self.has_predicates)
        counts = f"{self.n_concepts:,} concepts, {self.n_patterns:,} {noun}s"
        shaped = f", with {worded(str(self.shaping))}" if self.shaping else ""
        return f"<Run {self.name!r}: {counts} at support {self.min_support:,}{shaped}>"

    @property
    def name(self) -> str:
        return self._backend.properties.name

    @property
    def kind(self) -> str:
        return self._backend.properties.kind

    @property
    def min_support(self) -> int:
        return self._backend.properties.min_support

    @property
    def n_sequences(self) -> int:
        return self._backend.properties.n_sequences

    @property
    def n_patterns(self) -> int:
        return self._backend.properties.n_patterns

    @property
    def n_concepts(self) -> int:
        return self._backend.properties.n_concepts

    @property
    def options(self) -> Row:
        """Those given to `mine` that shape the result, beyond kind, support and reading."""
        return self._backend.properties.options

    @property
    def shaping(self) -> ShapingOptions:
        """Those of its options that chose cases and events. New cases are shaped by them too."""
        return self._backend.properties.shaping

    @property
    def database(self) -> Database:
        """The sequences that it was mined from, as they were shaped."""
        return self._backend.database()

    @property
    def classes(self) -> dict[str, int]:
        """The number of sequences with each label."""
        return self._backend.properties.classes

    @property
    def has_predicates(self) -> bool:
        """Whether its patterns are a lattice's own, and not closed sequences."""
        return self._backend.properties.has_predicates

    @property
    def model(self) -> Model:
        """The hidden Markov model of a run of `fit`."""
        self._backend.properties.require_model()
        return self._backend.model()

    def patterns(self) -> Iterator[Pattern]:
        """The most frequent first. Those of a run of partial orders are its closed sequences."""
        return map(Pattern.from_row, self._backend.patterns())

    def concepts(self, ids: Iterable[str] | None = None) -> Concepts:
        """All of them, or those with the given ids."""
        return Concepts(self._orders, self._orders.all_ids() if ids is None else list(ids))

    def concept(self, id: str) -> Concept:
        return self.concepts([id])[0]

    @takes(SHAPING_OPTIONS)
    def pathways(self, top: int = USUAL_PATHWAYS, **shaping: Unpack[ShapingKeywords]) -> Pathways:
        """How its cases divide. Those with another `top` or more shaping are not the run's own."""
        if checked_top(top) != USUAL_PATHWAYS or ShapingOptions.of(shaping):
            return find_pathways(self, top, shaping)
        division = self._backend.pathways()

        def ids() -> Sequence[str]:
            cases = self.database.cases
            if self._backend.pathways() is not division:
                raise ConflictError(f"Run {self.name!r} was replaced. Ask for its pathways again.")
            return cases

        return Pathways(division, ids)

    @takes(OUTCOME_OPTIONS | SHAPING_OPTIONS)
    def why(self, *, class_: object = None, **options: Unpack[OutcomeKeywords]) -> Findings:
        """What sets its cases apart, by `reaches`, by `by`, or else by their labels."""
        return explain_outcome(self, class_, options)

    @takes(SIDE_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
    def compare(self, after: Source | None = None, **options: Unpack[CompareKeywords]) -> Changes:
        """What differs in another source, which is read and shaped as the run's data was."""
        return find_changes(self, self._backend.fetchable(after), options)

    @takes(READ_OPTIONS)
    def deviations(
        self, file: Source | None = None, *, running: bool = False, **reading: Unpack[ReadKeywords]
    ) -> Deviations:
        """How far each of its cases strays from what is usual, or each case of another source."""
        if file is None:
            ReadOptions.of(reading).refuse("a run")
        new = None if file is None else self._new_cases(file, reading)
        return Deviations(self._backend.profile(), new, running)

    def features(self, library: Literal["polars", "pandas"] = "polars") -> Any:
        """A data frame with a row for each case: its `id`, and whether it has each pattern."""
        return features_of(self._backend.result(), library)

    def pathway(self, id: str) -> Pathway:
        """One of its own pathways."""
        for pathway in self.pathways():
            if pathway.id == id:
                return pathway
        raise self._backend.properties.no_pathway(id)

    def match_pathway(self, sequence: SequenceLike) -> Pathway | None:
        """The compatible pathway that explains the sequence best, if there is one."""

        pathways = self.pathways()
        id = pathways.assign(Database.of([self.shape(sequence)]))[0]["pathway"]
        return next((each for each in pathways if each.id == id != REST), None)

    @takes(READ_OPTIONS)
    def match_pathways(self, source: Source, **reading: Unpack[ReadKeywords]) -> Table:
        """The pathway of each case of a source, which is read and shaped as the run's data was."""
        return self.pathways().assign(self._new_cases(source, reading))

    def _new_cases(self, source: Source, reading: ReadKeywords) -> Database:

        source, conventions = self._backend.fetchable(source), self._backend.conventions()
        return read_new_cases(source, ReadOptions.of(reading), conventions, self.shaping)

    def summary(self, count: int = 10) -> Concepts:
        """Up to 100 concepts that together describe the data, the most telling first."""
        if not 0 <= count <= SUMMARY_LIMIT:
            raise InputError(f"A summary has at most {SUMMARY_LIMIT} partial orders, not {count}.")
        return self.concepts(self._orders.summary_ids()[:count])

    def match(self, sequence: SequenceLike, *, all: bool = False) -> Concepts:
        """The most specific partial orders that the sequence is compatible with, or all of them."""
        return self.concepts(self._orders.compatible(self.shape(sequence), most_specific=not all))

    @overload
    def explain(self, id: str, sequence: SequenceLike) -> Explanation: ...
    @overload
    def explain(self, id: str, *, case: object) -> Explanation: ...
    @overload
    def explain(self, id: str) -> Deviation: ...
    @overload
    def explain(self, *, case: object) -> Deviation: ...
    def explain(
        self, id: str | None = None, sequence: SequenceLike | None = None, *, case: object = None
    ) -> Explanation | Deviation:
        """Where a partial order's vertices land in a sequence or a case, or what that breaks.

        Given only the id of a case, it says how that case deviates.
        """
        if sequence is not None and (case is not None or id is None):
            raise InputError("Give the id of a partial order, with either --sequence or --case.")
        if id is None or (sequence is None and case is None):
            return self.deviations().of(id if case is None else case)
        if id == REST:
            raise InputError("The rest is no partial order, so there is nothing to explain.")
        order = (self.pathway(id) if names_pathway(id) else self.concept(id)).partial_order
        if sequence is None:
            return order.explain(self.database[position_of(self.database, case)])
        return order.explain(self.shape(sequence))

    def shape(self, sequence: SequenceLike) -> Events:
        """What the run's shaping leaves of a sequence. `where` needs a case, and is skipped."""
        if not self.shaping:
            return events_of(sequence)

        return shape_sequence(events_of(sequence), self.shaping)

    @takes(READ_OPTIONS)
    def match_many(
        self, source: Source, *, all: bool = False, **reading: Unpack[ReadKeywords]
    ) -> Matches:
        """Match and score whatever `read` takes. It is read and shaped as the run's data was."""

        self._backend.properties.require_orders()
        database = self._new_cases(source, reading)
        matcher, ids = self._backend.matcher()
        matched, scores = matcher.match(database, most_specific=not all), None
        if not self.options.get("from_closed"):
            scores = Deviations(self._backend.profile(), database).scores
        return Matches(database.cases, matched, ids, scores)

    @takes(CASE_OPTIONS)
    def cases(self, in_: str | None = None, **options: Unpack[CaseKeywords]) -> Cases:
        """The cases that it was mined from, or with `in_` those of one pathway or concept."""

        return list_cases(self, options, ids=None if in_ is None else self._cases_in(in_))

    def _cases_in(self, id: str) -> set[str]:
        return {*(self.pathway(id) if names_pathway(id) else self.concept(id)).sequences()}

    def unknown_items(self, sequence: SequenceLike) -> list[str]:
        """Its items that the run's data lacks. They match nothing, and may be typing errors."""
        items = list(dict.fromkeys(item for itemset in self.shape(sequence) for item in itemset))
        known = self._backend.known_items(items)
        return [item for item in items if item not in known]

    def rules(
        self,
        max_size: int | None = None,
        *,
        min_support: SupportLike | None = None,
        min_confidence: float = 0,
    ) -> Rules:
        """Implications from up to `max_size` patterns, and rules along the lattice's edges."""

        if self.has_predicates:
            raise InputError(
                f"Rules are about closed sequences, and run {self.name!r} has other predicates. "
                "The query edge_rules lists the rules along its edges."
            )
        if (max_size or 0) < 0 or not 0 <= min_confidence <= 1:
            raise InputError("--max-size is 0 or more, and --min-confidence is from 0 to 1.")
        backend, least = self._orders, self.min_support
        if min_support is not None:
            least = Support.parse(min_support).count(self.n_sequences)
        if least < self.min_support:
            raise InputError(f"The run knows nothing below its support, {self.min_support:,}.")
        return Rules(backend.lattice(), max_size, least, min_confidence)

    def contrast(self, count: int = 10) -> Table:
        """The concepts, or else the patterns, that best tell the classes apart."""
        run = self._backend.properties
        run.require_labels()
        columns = ["id", "support", *fields_with(["classes"]), "patterns"]
        columns += fields_with(run.traits & {"predicates"})
        rows = self._backend.contrast(count_of(count, "The count", least=0))
        return Table(({name: row[name] for name in columns} for row in rows), columns)

    def evaluate(self, complete_at: SupportLike = "4%", precise_at: SupportLike = "1.5%") -> Table:
        """The share of the frequent patterns that a model decoded, and of those that are right."""

        self._backend.properties.require_model()
        counts = [Support.parse(each).count(self.n_sequences) for each in (complete_at, precise_at)]
        result = self._backend.result()
        return Table(evaluate(result.database, result.patterns, *counts))

    def to_networkx(self) -> nx.DiGraph[str]:
        """The whole lattice."""
        return self.concepts().to_networkx()

    @takes(REPORT_OPTIONS)
    def report(
        self,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        **options: Unpack[ReportKeywords],
    ) -> None:
        """Write one page that needs no network. It has case ids only `with_cases`."""
        destination = Destination.of(path, "report", ["html"], overwrite)
        write_report(destination, self, self._backend, options)

    def _repr_html_(self) -> str | None:
        if not self.n_concepts:
            return None
        return in_frame(page_of(self, self._backend, {"max_concepts": IN_NOTEBOOK}))

    def export(
        self,
        path: str | PathLike[str],
        *,
        with_sequences: bool | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write the run to a file in the format that its extension names."""

        destination = destination_of_run(path, self.kind, overwrite)
        write_result(self._backend.result(), destination, with_sequences)

    @property
    def _orders(self) -> Backend:
        """The backend, for a question that only a run of partial orders can answer."""
        self._backend.properties.require_orders()
        return self._backend
