"""The backend of a run that is in Neo4j. It is read through the files of `cypher/`."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, cast

from patterngraph.analysis.figures import Division, Group, names_pathway
from patterngraph.api.backend import Relation, RunProperties
from patterngraph.api.concepts import PAGE
from patterngraph.api.findings import Findings
from patterngraph.api.queries import fetchable
from patterngraph.errors import InputError
from patterngraph.export.fields import fields_with
from patterngraph.options.job import USUAL_PATHWAYS
from patterngraph.options.shaping import ShapingOptions
from patterngraph.progress import counted, note
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.notation import Events, Overlapping
from patterngraph.store.catalog import absent_items, require_run
from patterngraph.store.changes.drafts import changing
from patterngraph.store.connection import Connection, is_graph
from patterngraph.store.queries import Query, named
from patterngraph.store.runs.pathways import division_of
from patterngraph.store.shapes.run import run_tables
from patterngraph.store.transactions.consistent import changed, consistently, surely
from patterngraph.tables import Row
lazy from patterngraph.analysis.deviations.profile import Profile
lazy from patterngraph.analysis.pathways.dividing import divide
lazy from patterngraph.api.hmm_model import Model
lazy from patterngraph.api.rules import Rules
lazy from patterngraph.orders.embedding import Embedder
lazy from patterngraph.orders.matching import Matcher
lazy from patterngraph.pipeline.result import Result, WithLattice
lazy from patterngraph.sequences.database import Database
lazy from patterngraph.store.datasets.versions import load_names
lazy from patterngraph.store.runs import read
lazy from patterngraph.store.runs.findings import store_findings
lazy from patterngraph.store.runs.models import read_networks
lazy from patterngraph.store.runs.rules import write_rules

HELD = 20_000  # rows of an answer that are fetched before any is given out
_OF_PATHWAYS = ("pathways", "pathway_edges", "pathway_sequences", "pathway_of", "slowest_edges")


class StoredBackend:
    """It goes by the run's name, so after the run is mined again it shows the new one."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection, self._name, self._title = connection, name, f"Run {name!r}"
        self._loaded: dict[object, tuple[str, object]] = {}
        self._refresh()

    def patterns(self) -> Iterator[Row]:
        return self._read("patterns")

    def concepts(self, ids: list[str]) -> list[Row]:
        found = self._read("concepts", ids=list(dict.fromkeys(ids))) if ids else ()
        rows = {row["id"]: row for row in found}
        if unknown := [id for id in ids if id not in rows]:
            raise self.properties.no_concept(unknown[0])
        return [rows[id] for id in ids]

    def contrast(self, count: int) -> list[Row]:
        return list(self._read("contrast", limit=count))

    def pathways(self) -> Division:
        return self._load(_pathways)

    def all_ids(self) -> list[str]:
        return self._ids("in_range")

    def summary_ids(self) -> list[str]:
        return list(self._refresh()["summary"])

    def related(self, id: str, relation: Relation) -> list[str]:
        return self._ids(relation, id=id)

    def compatible(self, events: Events, most_specific: bool) -> list[str]:
        return self._ids("compatible", sequences=[events], most_specific=most_specific)

    def sequences(self, id: str) -> dict[str, Events]:
        rows = self._read("sequences", id=id)
        return {row["id"]: Overlapping.of(row["events"], row.get("overlaps")) for row in rows}

    def generators(self, id: str) -> list[Events]:
        return [tuple(map(tuple, row["pattern"])) for row in self._read("generators", id=id)]

    def known_items(self, items: list[str]) -> set[str]:
        return {*items} - {*absent_items(self._connection, self._run["version"], items)}

    def fetchable(self, source: Any) -> Any:
        return fetchable(source, lambda: self._connection)

    def conventions(self) -> Conventions:
        return Conventions.from_properties(self._refresh()["version"])

    def database(self) -> Database:

        return self._load(read.database)

    def result(self) -> Result:

        return self._load(read.result)

    def lattice(self) -> WithLattice:
        return self._load(read.lattice)

    def model(self) -> Model:
        return self._load(_model)

    def profile(self) -> Profile:
        return self._load(_profile)

    def matcher(self) -> tuple[Matcher, list[str]]:

        return self._load(read.matcher)

    def embedder(self) -> Embedder | None:

        return self._load(read.embedder)

    def query(self, query: Query, parameters: Row) -> Iterator[Row]:
        """A query's rows as plain values. Where they draw a concept, they get all its fields."""
        self._require_fit_for(query.name)
        if "pathway" in parameters:
            self._pathway(parameters["pathway"])
        if query.name == "partial_order" and names_pathway(parameters["id"]):
            group = self._pathway(parameters["id"])
            vertices, edges = [*map(list, group.vertices)], [*map(list, group.edges)]
            yield {"id": group.id, "support": group.support, "vertices": vertices, "edges": edges}
            return
        self.concepts(
            [parameters[key] for key in ("id", "other") if parameters.get(key) is not None]
        )
        rows = self._answer(query, parameters)
        while page := list(islice(rows, PAGE)):
            if any(map(is_graph, page[0].values())):
                fields = self.concepts([row["id"] for row in page])
                plain = ({k: v for k, v in row.items() if not is_graph(v)} for row in page)
                page = [row | more for row, more in zip(plain, fields, strict=True)]
            yield from page

    def store_rules(self, rules: Rules) -> None:
        """Keep the implications among its rules in the graph, in place of any kept before."""

        revision = self._run["revision"]
        with changing(self._connection) as change:
            self._require_still(revision)
            write_rules(change, self._run, rules, rules.n_implications)

    def store_findings(self, find: Callable[[], Findings]) -> Findings:
        """They take the place of any that answer the same question."""
        revision, findings = self._run["revision"], find()
        with changing(self._connection) as change:
            self._require_still(revision)
            store_findings(change, self._run, findings.question, findings.classes, findings.rows())
        note(f"Stored {counted(len(findings), 'finding')} with run {self._name!r}.")
        return findings

    def _pathway(self, id: str) -> Group:
        for group in self.pathways().groups:
            if group.id == id:
                return group
        raise self.properties.no_pathway(id)

    def _require_fit_for(self, query: str) -> None:
        run = self.properties
        if query in ("decoded", "transitions", "emissions"):
            run.require_model()
        elif query == "contrast":
            run.require_labels()
        elif query not in ("patterns", "patterns_with", "pattern_sequences", "retired", "findings"):
            run.require_orders()
        if query in _OF_PATHWAYS and not self._run.get("pathways"):
            raise InputError(
                f"Run {run.name!r} has no stored pathways. The command mine stores them with its "
                "run, and the command pathways finds them for any run."
            )
        if query == "generators":
            run.require_generators()
        if run.options.get("from_closed") and query in ("pattern_sequences", "closure"):
            raise InputError(f"Run {run.name!r} came from --from-closed, and has no events.")

    def _look_up(self) -> str:
        """Returns the run's revision, which mining it again changes."""
        self._run = run = require_run(self._connection, self._name)
        self.properties = RunProperties(
            name=self._name,
            kind=run["kind"],
            min_support=run["min_support"],
            n_sequences=run["version"]["total_weight"],
            n_patterns=run["patterns"],
            n_concepts=run["concepts"],
            options=json.loads(run["options"]),
            classes=dict(zip(run["classes"], run["class_sizes"], strict=True)),
            has_predicates=run["has_predicates"],
        )
        return str(run["revision"])

    def _refresh(self) -> Row:
        surely(self._title, self._look_up)
        return self._run

    def _require_still(self, revision: str) -> None:
        if self._refresh()["revision"] != revision:
            raise changed(self._title)

    def _read(self, name: str, **parameters: Any) -> Iterator[Row]:
        return self._answer(named(name), parameters)

    def _answer(self, query: Query, parameters: Row) -> Iterator[Row]:
        """An answer so long that it streams cannot be asked again, so it may end in an error."""
        bound = query.bind({"run": self._name, **parameters})

        def begin(revision: str) -> tuple[str, list[Row], Iterator[Row]]:
            rows = self._connection.stream(query.text, **bound)
            return revision, list(islice(rows, HELD)), rows

        revision, held, rest = consistently(
            self._title, self._look_up, begin, self._run["revision"]
        )
        yield from self._fitted(held)
        if len(held) == HELD:
            yield from self._fitted(rest)
            self._require_still(revision)

    def _fitted(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Cypher cannot key a map by class, or leave out the columns that a run has no use for."""
        run = self.properties
        unused = fields_with({"model", "predicates", "classes"} - run.traits)
        if not run.has_predicates:
            unused.append("placement")
        if not self._run["version"].get("has_weights"):
            unused.append("weight")
        if not self._run["version"]["has_intervals"]:
            unused.append("overlaps")
        for row in rows:
            if row.get("class_supports"):
                row["class_supports"] = dict(zip(run.classes, row["class_supports"], strict=True))
            for name in unused:
                row.pop(name, None)
            yield row

    def _ids(self, name: str, **parameters: Any) -> list[str]:
        return [row["id"] for row in self._read(name, **parameters)]

    def _load[Loaded](self, load: Callable[[Connection, Row], Loaded]) -> Loaded:
        """What a function makes of the run. It is kept until the run is replaced."""

        def kept_or_loaded(revision: str) -> tuple[str, object]:
            kept = self._loaded.get(load)
            return (
                kept
                if kept and kept[0] == revision
                else (revision, load(self._connection, self._run))
            )

        self._loaded[load] = consistently(self._title, self._look_up, kept_or_loaded)
        return cast(Loaded, self._loaded[load][1])


def _pathways(connection: Connection, run: Row) -> Division:
    """A run that has none stored gets them from its sequences."""
    if run.get("pathways"):
        return division_of(run_tables(connection, run), bool(run["version"]["time_unit"]))

    return divide(read.database(connection, run), USUAL_PATHWAYS)


def _profile(connection: Connection, run: Row) -> Profile:
    return Profile(read.database(connection, run))


def _model(connection: Connection, run: Row) -> Model:

    items = [*load_names(connection, run["version"])]
    conventions = Conventions.from_properties(run["version"])
    shaping = ShapingOptions.of(json.loads(run["options"]))
    return Model(items, read_networks(connection, run), conventions, shaping)
