"""The repository: the verbs of the command line, for Python."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from glob import glob
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from patterngraph.api.backend import Backend
from patterngraph.api.changes import Changes, find_changes
from patterngraph.api.concepts import Concepts
from patterngraph.api.deviations import Deviations, find_deviations
from patterngraph.api.findings import Findings, explain_outcome
from patterngraph.api.pathways import Pathways, find_pathways
from patterngraph.api.queries import fetchable
from patterngraph.api.run import Run
from patterngraph.errors import ConflictError, InputError, NotFoundError
from patterngraph.export.destination import Destination
from patterngraph.options.declaring import takes
from patterngraph.options.job import FIT_OPTIONS, MINE_OPTIONS, USUAL_PATHWAYS, Job
from patterngraph.options.keywords import (
    CompareKeywords,
    ReadKeywords,
    SourceCaseKeywords,
    SourceKeywords,
    SourceOutcomeKeywords,
    SourceReportKeywords,
    StoredFitKeywords,
    StoredMineKeywords,
)
from patterngraph.options.outcome import OUTCOME_OPTIONS
from patterngraph.options.paths import STANDARD_INPUT, names_dataset
from patterngraph.options.reading import READ_OPTIONS, ReadOptions
from patterngraph.options.report import REPORT_OPTIONS
from patterngraph.options.shaping import CASE_OPTIONS, SHAPING_OPTIONS, SIDE_OPTIONS, ShapingOptions
from patterngraph.options.support import SupportLike
from patterngraph.options.target import TARGET_OPTIONS, Target
from patterngraph.progress import note, stage
from patterngraph.sequences.notation import SequenceLike
from patterngraph.store.address import Address
from patterngraph.tables import Row, Table
lazy from patterngraph.analysis.changes.comparing import compare
lazy from patterngraph.analysis.pathways.dividing import divide
lazy from patterngraph.api.backups import back_up, restore
lazy from patterngraph.api.cases import Cases, list_cases
lazy from patterngraph.api.dropping import drop
lazy from patterngraph.api.links import link, unlink
lazy from patterngraph.api.report import mined_for_report, write_report
lazy from patterngraph.api.rules import Rules
lazy from patterngraph.api.stored_backend import StoredBackend
lazy from patterngraph.pipeline.jobs import run_job
lazy from patterngraph.pipeline.sources import cases_for, read_source, reading_for
lazy from patterngraph.readers.source import Source
lazy from patterngraph.resources.threads import beside
lazy from patterngraph.sequences.database import Database
lazy from patterngraph.store import catalog, queries, schema
lazy from patterngraph.store.changes.drafts import Change, make_change
lazy from patterngraph.store.connecting import connect
lazy from patterngraph.store.connection import Connection, Driver
lazy from patterngraph.store.datasets.ingest import Ingest
lazy from patterngraph.store.datasets.shaped import store_shaped
lazy from patterngraph.store.datasets.spare import keep_spare
lazy from patterngraph.store.datasets.versions import load_version
lazy from patterngraph.store.runs.write import store_run
lazy from patterngraph.store.server.local import LocalServer
lazy from patterngraph.store.transactions.consistent import consistently, surely


class Repository:
    """Datasets and runs in one Neo4j database. It connects when it is first used.

    It can use a `driver` of yours, which it leaves open. With neither that nor a `uri`, it takes
    the server that NEO4J_URI names, or else starts the local one.
    """

    def __init__(
        self,
        uri: str | None = None,
        *,
        username: str = "neo4j",
        password: str | None = None,
        database: str | None = None,
        driver: Driver | None = None,
    ) -> None:
        has_login = password or username != "neo4j"
        if driver and (uri or has_login):
            raise InputError("A driver has its own address and login, so give it alone.")
        if not (uri or driver) and (has_login or database):
            raise InputError("A user name, password or database needs a uri to go with it.")
        self._driver, uri = driver, "the driver's address" if driver else uri
        self._address = (
            Address(uri, username, password, database) if uri else Address.from_environment()
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if connection := vars(self).pop("_connection", None):
            connection.close()

    @cached_property
    def _connection(self) -> Connection:
        return connect(self._address, self._driver)

    @takes(READ_OPTIONS)
    def ingest(
        self,
        source: Source,
        name: str | None = None,
        *,
        replace: bool = False,
        append: bool = False,
        again: bool = False,
        **reading: Unpack[ReadKeywords],
    ) -> Row:
        """Store sequences as a dataset, and return its row of `datasets()`.

        Storing the same sequences again changes nothing. Others under a taken name need `replace`
        or `append`.
        """
        target = Target(name=name, replace=replace, append=append, again=again)
        ingest = self._ingest(source, target, ReadOptions.of(reading))
        ingest.check()
        make_change(self._connection, ingest.store)
        return self._row(ingest.name)

    @takes(READ_OPTIONS)
    def preview(
        self,
        source: Source,
        name: str | None = None,
        *,
        again: bool = False,
        **reading: Unpack[ReadKeywords],
    ) -> Database:
        """What the dataset would hold once the source is appended to it. Nothing is stored."""
        target = Target(name=name, append=True, again=again)
        return self._ingest(source, target, ReadOptions.of(reading)).database

    @takes(TARGET_OPTIONS | MINE_OPTIONS)
    def mine(
        self,
        source: Source,
        min_support: SupportLike | None = None,
        *,
        on_pathways: Callable[[Pathways], None] | None = None,
        on_changes: Callable[[Changes], None] | None = None,
        **options: Unpack[StoredMineKeywords],
    ) -> Run:
        """Mine a stored dataset, or ingest and mine anything else, and store the run.

        The run replaces the dataset's run of that name. Nothing is stored unless all of it is.
        A run of partial orders has pathways. They are found first, and passed to `on_pathways`.
        If it replaces a run that saw other cases, `on_changes` is given what differs.
        """
        job = Job.to_mine(min_support, options)
        return self._make_run(source, job, Target.of(options), on_pathways, on_changes)

    @takes(TARGET_OPTIONS | MINE_OPTIONS)
    def lattice(
        self,
        source: Source,
        min_support: SupportLike | None = None,
        **options: Unpack[StoredMineKeywords],
    ) -> Run:
        """NextPriorityConcept: as `mine`, with a `description` and a `strategy`."""
        options["description"] = options.get("description") or "mcs"
        return self.mine(source, min_support, **options)

    @takes(TARGET_OPTIONS | FIT_OPTIONS)
    def fit(
        self,
        source: Source,
        min_support: SupportLike | None = None,
        **options: Unpack[StoredFitKeywords],
    ) -> Run:
        """As `mine`, but the run is a hidden Markov model with the patterns decoded from it."""
        return self._make_run(source, Job.to_fit(min_support, options), Target.of(options))

    def _make_run(
        self,
        source: Source,
        job: Job,
        target: Target,
        on_pathways: Callable[[Pathways], None] | None = None,
        on_changes: Callable[[Changes], None] | None = None,
    ) -> Run:

        if target.run is None and job.exploration and job.exploration.has_own_parts:
            raise InputError("A lattice from your own code needs a name: give run=.")
        if job.is_on_dataset(source):
            if target != Target(run=target.run):
                raise InputError("--name, --append and --replace do not apply to a stored dataset.")
            name, ingest = str(source), None
            seen = self._dataset(name)["version"]["uid"]
            database = read_source(source, job, self.load)
        else:
            with reading_for(job):
                reading = job.shaping.reading(job.reading)
                ingest = self._ingest(source, target, reading, job.from_closed)
            name, database = ingest.name, cases_for(job, ingest.database)
            if job.support:
                job.support.count(database.total_weight)  # refuses one too high, with no server
        run, is_new = target.run or job.run_name(name), not self._exists

        def connect_and_check() -> None:
            if ingest:
                ingest.check()
            catalog.require_own_run(self._connection, run, name)
            schema.prepare(self._connection)

        with beside(connect_and_check) as checked:
            division = None
            if job.has_pathways and not database.conventions.patterns_only:
                division = divide(database, USUAL_PATHWAYS)
            # A new server has no names to refuse, and takes a while to fetch.
            if checked.done() or not is_new:
                checked.result()
            if division and on_pathways:
                on_pathways(Pathways(division, lambda: database.cases))
            result = dataclasses.replace(run_job(database, job), pathways=division)
            with stage("Waiting for Neo4j"):
                checked.result()

        def store(change: Change) -> None:
            catalog.require_own_run(change.connection, run, name)
            if ingest is None and self._dataset(name)["version"]["uid"] != seen:
                raise ConflictError(f"Dataset {name!r} was changed while it was being mined.")
            version = ingest.store(change) if ingest else seen
            if job.shaping or (job.positional and database.conventions.by_completion):
                version = store_shaped(change, name, database)
            store_run(change, run, result, version)
            keep_spare(change, name)

        earlier = on_changes and self._earlier_cases(run, job, None if ingest else seen)
        make_change(self._connection, store)
        note(f"Stored {result} as run {run!r}.")
        if on_changes and earlier and (changes := Changes(compare(earlier, database))).has_news:
            on_changes(changes)
        return self.run(run)

    def _earlier_cases(self, name: str, job: Job, version: str | None) -> Database | None:
        """Those of the run that the job replaces, if they are shaped alike and may differ."""
        found = catalog.find_run(self._connection, name)
        if not found or found["version"]["uid"] == version or job.from_closed:
            return None
        with suppress(ConflictError, NotFoundError):  # another job has come first
            run = self.run(name)
            if run.shaping == job.shaping and not run.options.get("from_closed"):
                return run.database
        return None

    def run(self, name: str) -> Run:
        return Run(StoredBackend(self._connection, name))

    def load(self, dataset: str) -> Database:
        """The sequences of a dataset's current version."""
        found = self._dataset(dataset)["version"]
        return consistently(
            f"Dataset {dataset!r}",
            lambda: catalog.require_dataset(self._connection, dataset)["version"],
            lambda version: load_version(self._connection, version),
            found,
        )

    def load_source(self, name: str) -> Database:
        """The sequences of a dataset, or else of a run."""
        try:
            self._dataset(name, "file, stored dataset or run")
        except NotFoundError:
            if not (self._exists and catalog.find_run(self._connection, name)):
                raise
            return self.run(name).database
        if (run := catalog.find_run(self._connection, name)) and (
            run["version"]["uid"] != self._dataset(name)["version"]["uid"]
        ):
            note(f"These are the cases of dataset {name!r}. The run of that name has others.")
        return self.load(name)

    @takes(CASE_OPTIONS | READ_OPTIONS)
    def cases(
        self, source: Source, *, in_: str | None = None, **options: Unpack[SourceCaseKeywords]
    ) -> Cases:
        """The cases of a file, a dataset or a run, or with `in_` of a run's pathway or concept."""

        if in_ is None:
            return list_cases(self._fetchable(source), options, self.load_source)
        if not (isinstance(source, Run) or names_dataset(source)):
            raise InputError("--in names a pathway or concept of a run. Give the run, not a file.")
        ReadOptions.of(options).refuse("a run")
        own: Any = {name: value for name, value in options.items() if name in CASE_OPTIONS}
        return (source if isinstance(source, Run) else self.run(str(source))).cases(in_, **own)

    @takes(SHAPING_OPTIONS | READ_OPTIONS)
    def pathways(
        self, source: Source, top: int = USUAL_PATHWAYS, **options: Unpack[SourceKeywords]
    ) -> Pathways:
        """How the cases of a file, a dataset or a run divide. A run has its own at hand."""
        if names_dataset(source) and self._is_only_run(str(source)):
            ReadOptions.of(options).refuse("a run")
            own: Any = {name: value for name, value in options.items() if name in SHAPING_OPTIONS}
            return self.run(str(source)).pathways(top, **own)
        return find_pathways(self._fetchable(source), top, options, self.load_source)

    @takes(OUTCOME_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
    def why(
        self,
        source: Source,
        *,
        class_: object = None,
        store: bool = False,
        **options: Unpack[SourceOutcomeKeywords],
    ) -> Findings:
        """What sets cases apart. For a run, `store` keeps the findings in the graph."""
        if not store:
            return explain_outcome(self._fetchable(source), class_, options, self.load_source)
        if not (isinstance(source, Run) or names_dataset(source)):
            raise InputError("--store keeps findings with a run. Mine the file, and give the run.")
        backend = StoredBackend(
            self._connection, source.name if isinstance(source, Run) else str(source)
        )
        return backend.store_findings(lambda: explain_outcome(Run(backend), class_, options))

    @takes(SIDE_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
    def compare(
        self, before: Source, after: Source | None = None, **options: Unpack[CompareKeywords]
    ) -> Changes:
        """What differs between two sources. Each is a file, a dataset or a run."""
        second = None if after is None else self._opened(after)
        return find_changes(self._opened(before), second, options, self.load_source)

    @takes(SHAPING_OPTIONS | READ_OPTIONS)
    def deviations(
        self,
        source: Source,
        file: Source | None = None,
        *,
        running: bool = False,
        **options: Unpack[SourceKeywords],
    ) -> Deviations:
        """How far each case of a file, dataset or run strays, or each case of `file` from it."""
        new = None if file is None else self._fetchable(file)
        return find_deviations(self._opened(source), new, running, options, self.load_source)

    def _opened(self, source: Source) -> Source:
        """A run's name gives the run, which knows how its cases were shaped."""
        is_run = names_dataset(source) and self._is_only_run(str(source))
        return self.run(str(source)) if is_run else self._fetchable(source)

    def _is_only_run(self, name: str) -> bool:
        """Whether the name is a run's, and no dataset of that name has other cases."""
        if not (run := self._exists and catalog.find_run(self._connection, name)):
            return False
        dataset = catalog.find_dataset(self._connection, name)
        return not dataset or dataset["version"]["uid"] == run["version"]["uid"]

    def match(self, run: str, sequence: SequenceLike, *, all: bool = False) -> Concepts:
        """The most specific partial orders that the sequence is compatible with, or all of them."""
        return self.run(run).match(sequence, all=all)

    def summary(self, run: str, count: int = 10) -> Concepts:
        return self.run(run).summary(count)

    def rules(
        self,
        run: str,
        max_size: int | None = None,
        *,
        min_support: SupportLike | None = None,
        min_confidence: float = 0,
        store: bool = False,
    ) -> Rules:
        """`store` keeps the implications in the graph, in place of any kept for the run before."""
        backend = StoredBackend(self._connection, run)
        rules = Run(backend).rules(max_size, min_support=min_support, min_confidence=min_confidence)
        if store:
            backend.store_rules(rules)
        return rules

    def contrast(self, run: str, count: int = 10) -> Table:
        return self.run(run).contrast(count)

    def export(
        self,
        run: str,
        path: str | os.PathLike[str],
        *,
        with_sequences: bool | None = None,
        overwrite: bool = False,
    ) -> None:
        self.run(run).export(path, with_sequences=with_sequences, overwrite=overwrite)

    @takes(REPORT_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
    def report(
        self,
        source: Source,
        path: str | os.PathLike[str],
        *,
        min_support: SupportLike | None = None,
        overwrite: bool = False,
        **options: Unpack[SourceReportKeywords],
    ) -> None:
        """Write the page of a run. A file or a dataset is mined for it, and nothing is stored."""
        destination = Destination.of(path, "report", ["html"], overwrite)
        backend: Backend
        if self._names_run(source):
            ReadOptions.of(options).refuse("a run")
            if min_support is not None or ShapingOptions.of(options):
                raise InputError("A run is reported as it was mined. Give its dataset or a file.")
            backend = StoredBackend(self._connection, str(source))
        else:
            backend = mined_for_report(
                self._fetchable(source), min_support, options, self.load_source
            )
        given = {**options, "before": self._opened(options.get("before"))}
        write_report(destination, Run(backend), backend, given, self.load_source)

    def _names_run(self, source: Source) -> bool:
        """A run may have any name, but a file of that name comes first."""
        if not isinstance(source, str) or source == STANDARD_INPUT:
            return False
        is_free = names_dataset(source) or not (os.path.exists(source) or glob(source))
        return bool(is_free and self._exists and catalog.find_run(self._connection, source))

    def link(self, run: str, to: str | None = None, *, concepts: Iterable[str] = ()) -> Row:
        """Make `(node)-[:FOLLOWS]->(:Pathway)` for each case, and likewise for the `concepts`.

        `to` is `Label.property`: where your nodes have the ids of the cases. Without it, the links
        start at the run's own `Sequence` nodes. They are renewed whenever the run is mined again.
        """
        return link(self._connection, run, to, _ids(concepts))

    def unlink(self, run: str, to: str | None = None, *, concepts: Iterable[str] = ()) -> None:
        """Remove all that `link` made for the run, or only for `to`, or only for the `concepts`."""
        unlink(self._connection, run, to, _ids(concepts))

    def query(self, name: str, /, **parameters: Any) -> Table:
        """Run a file of `cypher/`."""
        return Table(self.stream(name, **parameters))

    def stream(self, name: str, count: int | None = None, /, **parameters: Any) -> Iterator[Row]:
        """Like `query`, but each concept's fields are fetched only as the rows are used.

        With a `count`, only so many rows are asked for, which is much sooner in a large run.
        """
        query = queries.named(name) if count is None else queries.named(name).first(count)
        bound = query.bind(parameters)
        if "run" in bound:
            return islice(StoredBackend(self._connection, bound["run"]).query(query, bound), count)
        return iter(surely("A dataset or run", lambda: self._connection.read(query.text, **bound)))

    def datasets(self) -> Table:
        return self.query("datasets")

    def runs(self) -> Table:
        return self.query("runs")

    def drop(
        self, name: str, what: Literal["dataset", "run"] | None = None, *, with_runs: bool = False
    ) -> None:
        """Delete a run or a dataset. A dataset that has runs needs `with_runs`."""
        drop(self._connection, name, what, with_runs)

    def backup(
        self, dataset: str, path: str | os.PathLike[str], *, overwrite: bool = False
    ) -> None:
        """Write a dataset, with its runs and the versions that they saw, to a file."""

        self._dataset(dataset, "dataset")
        back_up(self._connection, dataset, Path(path), overwrite)

    def restore(
        self,
        path: str | os.PathLike[str],
        name: str | None = None,
        *,
        replace: bool = False,
        run_prefix: str = "",
    ) -> Row:
        """Store all that a backup holds, or nothing, and return its row of `datasets()`."""

        return self._row(restore(lambda: self._connection, Path(path), name, run_prefix, replace))

    def list(self) -> Table:
        """Datasets and then runs, told apart by `type`."""
        kinds = {"dataset": self.datasets(), "run": self.runs()}
        return Table({"type": kind} | row for kind, rows in kinds.items() for row in rows)

    def _row(self, dataset: str) -> Row:
        for row in self.datasets():
            if row["name"] == dataset:
                return row
        raise ConflictError(f"Dataset {dataset!r} was stored, and another job has dropped it.")

    @property
    def _exists(self) -> bool:
        """A local server that has never run holds nothing, and is not fetched to find that out."""

        return self._address is not None or LocalServer().password_file.exists()

    def _dataset(self, name: str, what: str = "file or stored dataset") -> Row:
        with suppress(NotFoundError):
            if self._exists:
                return surely(
                    f"Dataset {name!r}", lambda: catalog.require_dataset(self._connection, name)
                )
        advice = f" To read the folder, write {name}{os.sep}" if os.path.isdir(name) else ""
        raise NotFoundError(f"There is no {what} {name!r}.{advice}")

    def _ingest(
        self, source: Source, target: Target, reading: ReadOptions, is_closed: bool = False
    ) -> Ingest:

        return Ingest(lambda: self._connection, self._fetchable(source), target, reading, is_closed)

    def _fetchable(self, source: Source) -> Source:
        return fetchable(source, lambda: self._connection)


def _ids(concepts: Iterable[Any]) -> list[str]:
    """Of concepts, or one id alone."""
    given = [concepts] if isinstance(concepts, str) else concepts
    return [str(getattr(concept, "id", concept)) for concept in given]
