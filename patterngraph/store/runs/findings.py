"""Storing findings with a run. A run can have those of several questions."""

from collections.abc import Iterable, Mapping

from patterngraph.sequences.ids import format_ids, hash_texts
from patterngraph.sequences.notation import write
from patterngraph.store.changes.drafts import Change
from patterngraph.store.shapes.run import FINDING
from patterngraph.store.transactions.batches import Writes, load
from patterngraph.store.transactions.tables import Columns
from patterngraph.tables import Row

_DELETE = """
MATCH (:PatternGraph {key: $key})-[:HAS_FINDING]->(finding:PatternGraph {question: $question})
DETACH DELETE finding
"""
_CREATE = f"""
MATCH (run:PatternGraph {{key: $key}})
<rows>
CREATE (run)-[:HAS_FINDING]->(:PatternGraph:Finding {{
  key: run.uid + id, {", ".join(f"`{name}`: `{name}`" for name in FINDING)}}})
"""
_COUNT = """
MATCH (run:PatternGraph {key: $key})
SET run.findings = COUNT { (run)-[:HAS_FINDING]->() }, run.revision = randomUUID()
"""


def store_findings(
    change: Change, run: Row, question: str, classes: Mapping[str, int], found: Iterable[Row]
) -> None:
    """In place of any of the same question."""
    shared = {"question": question, "classes": [*classes], "class_sizes": [*classes.values()]}
    id = format_ids("f", hash_texts([question]))[0].decode()
    rows = [
        shared
        | row
        | {name: [*map(write, row[name])] for name in ("has", "lacks")}
        | {"id": f"{id}.{position}", "position": position, "name": row["sentence"]}
        | {"class_supports": [*row["class_supports"].values()]}
        for position, row in enumerate(found)
    ]

    def replace() -> None:
        change.publish(_DELETE, key=run["key"], question=question)
        write_findings(change.lock, run["key"], [{n: [row[n] for row in rows] for n in FINDING}])
        change.publish(_COUNT, key=run["key"])

    change.last_steps.append(replace)


def write_findings(writer: Writes, key: str, pages: Iterable[Columns]) -> None:
    load(writer, _CREATE, pages, key=key)
