"""A run that lives in Neo4j. It is read through the files of `cypher/`."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar, cast

from patterngraph.api.concepts import PAGE, Pattern, Relation
from patterngraph.api.run import Run
from patterngraph.errors import ConflictError, InputError
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.notation import Events
from patterngraph.store.catalog import absent_items, require_run
from patterngraph.store.connection import Connection, is_graph
from patterngraph.store.queries import Query, named
from patterngraph.store.transactions.consistent import surely
from patterngraph.store.transactions.drafts import changing
from patterngraph.tables import CONTRAST_FIELDS, PREDICATE_FIELDS, Row

if TYPE_CHECKING:
    from patterngraph.api.hmm_model import Model
    from patterngraph.api.rules import Rules
    from patterngraph.orders.embedding import Embedder
    from patterngraph.orders.matching import Matcher
    from patterngraph.pipeline.result import Result

HELD = 20_000  # rows of an answer that are fetched before any is given out
Loaded = TypeVar("Loaded")


class StoredRun(Run):
    """It goes by its name, so after the run is mined again it shows the new one."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection, self.name, self._facts = connection, name, Row()
        self._loaded: dict[object, tuple[str, object]] = {}
        self._is_unchanged()

    def _is_unchanged(self) -> bool:
        """Look the run up again, and tell whether it is the same one as before."""
        before, facts = (
            self._facts,
            surely(f"Run {self.name!r}", lambda: require_run(self._connection, self.name)),
        )
        self._facts, self.kind, self.min_support = facts, facts["kind"], facts["min_support"]
        self.n_patterns, self.n_concepts = facts["patterns"], facts["concepts"]
        self.n_sequences, self.dataset = facts["version"]["sequences"], str(facts["dataset"])
        self.options = json.loads(facts.get("options", "{}"))
        self.has_predicates = bool(facts.get("has_predicates"))
        self.classes = dict(
            zip(facts.get("classes", ()), facts.get("class_sizes", ()), strict=True)
        )
        return bool(before.get("uid") == facts["uid"])

    def _require_still(self, uid: str) -> None:
        self._is_unchanged()
        if self._facts["uid"] != uid:
            raise ConflictError(f"Run {self.name!r} was replaced while it was being read.")

    def _read(self, name: str, **parameters: Any) -> Iterator[Row]:
        """A query can see a replaced run being cleared away, so its answer may need asking again.

        That is too late for an answer so long that it streams, which then ends in an error.
        """
        query = named(name)
        bound = query.bind({"run": self.name, **parameters})
        while True:
            rows = self._connection.stream(query.text, **bound)
            held = list(islice(rows, HELD))
            if self._is_unchanged():
                break
        uid = self._facts["uid"]
        yield from map(self._fitted, held)
        if len(held) == HELD:
            yield from map(self._fitted, rows)
            self._require_still(uid)

    def _fitted(self, row: Row) -> Row:
        """Cypher cannot key a map by class, or leave out the columns that a run has no use for."""
        if row.get("class_supports"):
            row["class_supports"] = dict(zip(self.classes, row["class_supports"], strict=True))
        unused = CONTRAST_FIELDS * ("class_supports" in row and not self.classes)
        unused += ("probability",) * (self.kind != "hmm")
        for name in unused + (*PREDICATE_FIELDS, "placement") * (not self.has_predicates):
            row.pop(name, None)
        return row

    def _ids(self, name: str, **parameters: Any) -> list[str]:
        return [row["id"] for row in self._read(name, **parameters)]

    def query_rows(self, query: Query, parameters: Row) -> Iterator[Row]:
        """A query's rows as plain values. Where they draw a concept, they get all its fields."""
        if query.name in ("decoded", "transitions", "emissions"):
            self._require_model()
        elif query.name not in ("patterns", "patterns_with", "pattern_sequences", "contrast"):
            self._require_orders()
        if query.name == "contrast":
            self._require_labels()
        if query.name == "generators":
            self._require_generators()
        if self.options.get("from_closed") and query.name in ("pattern_sequences", "closure"):
            raise InputError(f"Run {self.name!r} came from --from-closed, and has no events.")
        self._rows(
            [parameters[name] for name in ("id", "other") if parameters.get(name) is not None]
        )
        rows = self._read(query.name, **parameters)
        while page := list(islice(rows, PAGE)):
            if any(map(is_graph, page[0].values())):
                fields = self._rows([row["id"] for row in page])
                plain = ({k: v for k, v in row.items() if not is_graph(v)} for row in page)
                page = [row | more for row, more in zip(plain, fields, strict=True)]
            yield from page

    def unknown_items(self, items: list[str]) -> list[str]:
        """Those that no sequence of the run's data has. They match nothing, and may be typos."""
        return absent_items(self._connection, self._facts["version"], list(dict.fromkeys(items)))

    def patterns(self) -> Iterator[Pattern]:
        for row in self._read("patterns"):
            facts = row["id"], row["support"], tuple(map(tuple, row["pattern"]))
            yield Pattern(
                *facts,
                row.get("class_supports"),
                row.get("p_value"),
                row.get("placement", "anywhere"),
                row.get("probability"),
            )

    def _store_rules(self, rules: "Rules") -> None:
        """Keep the implications among its rules in the graph, in place of any kept before."""
        from patterngraph.store.runs.rules import write_rules

        uid = self._facts["uid"]
        with changing(self._connection) as change:
            self._require_still(uid)
            write_rules(change, self._facts, rules, rules.n_implications)

    def _load(self, load: Callable[[Connection, Row], Loaded]) -> Loaded:
        """What a function of `reloading` makes of the run. It is kept until the run is replaced."""
        self._is_unchanged()
        uid = self._facts["uid"]
        if self._loaded.get(load, ("",))[0] != uid:
            loaded = load(self._connection, self._facts)
            self._require_still(uid)
            self._loaded[load] = uid, loaded
        return cast(Loaded, self._loaded[load][1])

    def _conventions(self) -> Conventions:
        self._is_unchanged()
        return Conventions.among(self._facts["version"])

    def _result(self) -> "Result":
        from patterngraph.store.runs import read as reloading

        return self._load(reloading.result)

    def _matcher(self) -> tuple["Matcher", list[str]]:
        from patterngraph.store.runs import read as reloading

        return self._load(reloading.matcher)

    def _model(self) -> "Model":
        return self._load(_model)

    def _embedder(self) -> "Embedder | None":
        from patterngraph.store.runs import read as reloading

        return self._load(reloading.embedder)

    def _all(self) -> list[str]:
        return self._ids("in_range")

    def _summary(self) -> list[str]:
        self._is_unchanged()
        return list(self._facts["summary"])

    def _rows(self, ids: list[str]) -> list[Row]:
        found = self._read("concepts", ids=list(dict.fromkeys(ids))) if ids else ()
        rows = {row["id"]: row for row in found}
        if unknown := [id for id in ids if id not in rows]:
            raise self._no_concept(unknown[0])
        return [rows[id] for id in ids]

    def _related(self, id: str, relation: Relation) -> list[str]:
        return self._ids(relation, id=id)

    def _compatible(self, events: Events, most_specific: bool) -> list[str]:
        return self._ids("compatible", sequences=[events], most_specific=most_specific)

    def _sequences(self, id: str) -> dict[str, Events]:
        return {
            row["id"]: tuple(map(tuple, row["events"])) for row in self._read("sequences", id=id)
        }

    def _generators(self, id: str) -> list[Events]:
        return [tuple(map(tuple, row["pattern"])) for row in self._read("generators", id=id)]

    def _contrasting(self, count: int) -> list[Row]:
        return list(self._read("contrast", limit=count))


def _model(connection: Connection, run: Row) -> "Model":
    from patterngraph.api.hmm_model import Model
    from patterngraph.store.datasets.versions import load_names
    from patterngraph.store.runs.models import read_networks

    items = [*load_names(connection, run["version"])]
    return Model(items, read_networks(connection, run), Conventions.among(run["version"]))
