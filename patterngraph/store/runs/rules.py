"""Storing a run's implications. They hang from a `RuleSet`, so that a new set appears whole."""

from collections.abc import Iterable, Iterator
from itertools import islice

from patterngraph.progress import stage
from patterngraph.sequences.notation import caption, write
from patterngraph.store.catalog import publish_rules
from patterngraph.store.changes.drafts import Change
from patterngraph.store.transactions.batches import BATCH, load
from patterngraph.store.transactions.tables import Columns
from patterngraph.tables import Row

_RULES = """
MATCH (set:PatternGraph {key: $uid})
<rows>
CREATE (set)-[:HAS_RULE]->(rule:PatternGraph:Rule {
  key: $uid + toString(position), position: position, name: name, premise: premise,
  conclusion: conclusion, support: support, lift: lift})
WITH rule, concept
MATCH (implied:PatternGraph {key: $run + concept})
CREATE (rule)-[:IMPLIES]->(implied)
"""


def write_rules(change: Change, run: Row, rules: Iterable[Row], count: int) -> None:
    """The first `count` of the rules are the implications."""
    write_rule_table(change, run, _batches(iter(rules), count), count)


def write_rule_table(change: Change, run: Row, pages: Iterable[Columns], count: int | None) -> str:
    """Returns the uid of the set."""
    uid = change.draft()
    with stage("Storing the implications", count) as advance:
        load(change.writer, _RULES, pages, advance, writers=1, uid=uid, run=run["uid"])
    publish_rules(change, uid, run["name"])
    return uid


def _batches(rules: Iterator[Row], count: int) -> Iterator[Columns]:
    for start in range(0, count, BATCH // 4):
        batch = list(islice(rules, min(BATCH // 4, count - start)))
        premises = [[*map(write, rule["if"])] for rule in batch]
        yield {
            "position": range(start, start + len(batch)),
            "name": [
                f"{' & '.join(premise)} ⇒ {caption(rule['then'])}"
                for premise, rule in zip(premises, batch, strict=True)
            ],
            "premise": premises,
            "conclusion": [[*map(write, rule["then"])] for rule in batch],
            **{name: [rule[name] for rule in batch] for name in ("support", "lift", "concept")},
        }
