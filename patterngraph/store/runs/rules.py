"""Storing a run's implications. They hang from a `RuleSet`, so that a new set appears whole."""

from collections.abc import Iterable
from itertools import islice

from patterngraph.progress import stage
from patterngraph.sequences.notation import caption, write
from patterngraph.store.catalog import publish_rules
from patterngraph.store.transactions.batches import BATCH, load
from patterngraph.store.transactions.drafts import Change
from patterngraph.tables import Row

_RULES = """
MATCH (set:PatternGraph {key: $uid})
UNWIND $rows AS row
CREATE (set)-[:HAS_RULE]->(rule:PatternGraph:Rule {
  key: $uid + toString(row[0]), position: row[0], name: row[1], premise: row[2],
  conclusion: row[3], support: row[4], lift: row[5]})
WITH rule, row
MATCH (concept:PatternGraph {key: $run + row[6]})
CREATE (rule)-[:IMPLIES]->(concept)
"""


def write_rules(change: Change, run: Row, rules: Iterable[Row], count: int) -> None:
    uid, rows = change.draft(), map(_row, range(count), rules)
    batches = iter(lambda: list(islice(rows, BATCH // 4)), [])
    with stage("Storing the implications", count) as advance:
        load(change.writer, _RULES, batches, advance, writers=1, uid=uid, run=run["uid"])
    publish_rules(change, uid, run["name"])


def _row(position: int, rule: Row) -> list[object]:
    premise, conclusion = ([*map(write, rule[side])] for side in ("if", "then"))
    name = f"{' & '.join(premise)} ⇒ {caption(rule['then'])}"
    return [position, name, premise, conclusion, rule["support"], rule["lift"], rule["concept"]]
