"""Mining a run again: the graph is that of a first write, with all that users have added."""

import random
import threading
import time
from datetime import date

import pytest
from neo4j.spatial import WGS84Point

from patterngraph import DataWarning
from patterngraph.progress import Watcher, watching
from patterngraph.store.changes import drafts
from patterngraph.store.runs import keeping, refresh
from tests.conftest import repository_at
from tests.graphs import content, wipe

BEFORE = ["a b c", "a b c", "a c b", "a c b", "a d", "a d", "b d e", "b d e", "e c", "e c"]
AFTER = [*BEFORE[:4], *BEFORE[6:], "a b c", "c e", "c e"]  # without `a d`


class Stages(Watcher):
    def __init__(self):
        self.titles = []

    def stage(self, title, total):
        self.titles.append(title)
        return super().stage(title, total)


@pytest.fixture(params=["in place", "swapped"])
def mine(request, repository, monkeypatch):
    if request.param == "swapped":
        monkeypatch.setattr(drafts, "AT_ONCE", 0)
    return lambda sequences: repository.mine(sequences, 2, name="d", run="r", replace=True)


def concept_of(run, *items):
    (found,) = (c for c in run.concepts() if c.patterns == (tuple((item,) for item in items),))
    return found.id


@pytest.mark.parametrize(
    "options",
    [{}, {"complete": True}, {"kind": "closed"}, {"description": "pcs", "strategy": "aas"}],
    ids=str,
)
def test_a_refreshed_run_is_the_graph_of_a_first_write(options, repository, cypher):
    chance = random.Random(str(options))

    def sequence():
        return [
            chance.sample("abcde", chance.choice([1, 1, 2])) for _ in range(chance.randint(2, 4))
        ]

    def store(sequences, label):
        with watching(stages := Stages()):
            repository.mine(sequences, 4, name="d", run="r", replace=True, label=label, **options)
        return "Storing what has changed" in stages.titles

    ignored, sequences = ("created", "number", "name"), [sequence() for _ in range(30)]
    store(sequences, None)
    for is_labelled in (True, False):
        sequences = [*sequences[2:], sequence(), sequence(), ["0"]]
        label = [chance.choice("xy") for _ in sequences] if is_labelled else None
        cypher("MATCH (v:Vertex) WITH v LIMIT 1 DETACH DELETE v")
        assert store(sequences, label)
        refreshed = content(cypher, ignored), cypher(CAPTIONS)
        wipe(cypher)
        assert not store(sequences, label)
        assert (content(cypher, ignored), cypher(CAPTIONS)) == refreshed


CAPTIONS = "MATCH (:Run)-->(node) WHERE node.id IS NOT NULL RETURN node.name ORDER BY node.id"
ADD = """
MATCH (node:PatternGraph) WHERE node.id IN $ids OR node:Run OR node:Dataset
SET node:`Seen by us`, node.`our note` = coalesce(node.id, node.name)
CREATE (:Note {about: node.`our note`})-[:HAS_PATTERN {weight: 2}]->(node)-[:`SEE ALSO`]->(:Note)
"""
ADDED = """
MATCH (note:Note)-[link:HAS_PATTERN {weight: 2}]->(node:`Seen by us`)-[:`SEE ALSO`]->(:Note)
WHERE note.about = node.`our note` AND note.about = coalesce(node.id, node.name)
  AND (node:Run OR node:Dataset OR EXISTS { (:Run)-->(node) })
RETURN collect([note.about, node:Retired])
"""


@pytest.mark.parametrize("many", [50, -100], ids=["moved", "grafted"])
def test_additions_stay_or_are_retired_and_come_back(many, mine, repository, cypher, monkeypatch):
    monkeypatch.setattr(keeping, "MANY", many)
    run = mine(BEFORE)
    stays, goes = concept_of(run, "a", "b", "c"), concept_of(run, "a", "d")
    pattern = next(each.id for each in run.patterns() if each.events == (("a",), ("b",)))
    pathway = repository.query("pathway_of", run="r", sequence="6")[0]["id"]
    cypher(ADD, ids=[stays, goes, pattern, pathway])
    cypher("MATCH (a {id: $a}), (b {id: $b}) CREATE (a)-[:LIKE]->(b)", a=stays, b=goes)
    cypher("MATCH ({id: $id})-[:HAS_VERTEX]->(v {name: 'b'}) SET v.cost = 3", id=stays)
    kept = dict.fromkeys([stays, goes, pattern, pathway, "r", "d"], False)

    with pytest.warns(DataWarning, match=f"no longer has 1 node .*: concept {goes}. Each is kept"):
        run = mine(AFTER)
    assert dict(cypher(ADDED)[0][0]) == kept | {goes: True}
    assert [(row["id"], row["support"]) for row in repository.query("retired", run="r")] == [
        (goes, 2)
    ]
    assert goes not in run.concepts().ids
    assert run.concept(stays).support == 3
    assert cypher("MATCH (:Retired)-[:HAS_VERTEX]->(a)-[:PRECEDES]->(b) RETURN a.name, b.name")[
        0
    ].values() == ["a", "d"]

    mine(BEFORE)
    assert dict(cypher(ADDED)[0][0]) == kept
    assert cypher("MATCH (a)-[:LIKE]->(b) RETURN a.id, b.id")[0].values() == [stays, goes]
    assert cypher("MATCH (c)-->(v {cost: 3}) WHERE c:Concept RETURN c.id, v.name")[0].values() == [
        stays,
        "b",
    ]
    cypher("MATCH (n) REMOVE n:`Seen by us`, n.`our note`, n.cost")
    cypher("MATCH ()-[link:LIKE]->() DELETE link")
    cypher("MATCH (n:Note) DETACH DELETE n")
    found = content(cypher, ("created", "number", "name"))
    wipe(cypher)
    mine(BEFORE)
    assert content(cypher, ("created", "number", "name")) == found


def test_a_retired_node_goes_with_its_additions_or_its_run(mine, repository, cypher):
    goes = concept_of(mine(BEFORE), "a", "d")
    cypher("MATCH (n) WHERE n.id = $id OR n.name = 'a d' SET n.note = 'x'", id=goes)
    with pytest.warns(DataWarning, match="no longer has 2 nodes"):
        mine(AFTER)
    cypher("MATCH (n {id: $id}) REMOVE n.note", id=goes)
    mine(AFTER[1:])
    assert [row["caption"] for row in repository.query("retired", run="r")] == ["a d"]
    repository.drop("d", with_runs=True)
    assert not content(cypher)


VALUES = """
SET node:Marked, node += {text: 'é', share: 1.0, bytes: $bytes, days: [date('2024-02-29')],
  clock: time('10:00+02:00'), hour: localtime('10:00'), local: localdatetime('2024-01-01T10:00'),
  moment: datetime('2024-10-27T02:30:00.000000001+01:00[Europe/Paris]'),
  length: duration('P1M2DT3.5S'), place: $place, plan: point({x: 1, y: 2, z: 3})}
"""


def test_a_backup_has_labels_properties_and_retired_nodes(repository, cypher, tmp_path):
    def mine(sequences):
        return repository.mine(sequences, 2, name="d", run="r", replace=True)

    cypher(
        "MATCH (n {id: $id}) SET n.since = $day",
        id=concept_of(mine(BEFORE), "a", "d"),
        day=date.max,
    )
    with pytest.warns(DataWarning, match="no longer has"):
        mine(AFTER)
    repository.rules("r", store=True)
    nodes = "MATCH (node:!Repository&!Check&!Alphabet&!RuleSet)"
    cypher(nodes + VALUES, bytes=b"\0\xff", place=WGS84Point((2.3, 48.8)))
    before = content(cypher, ignored=())
    repository.backup("d", tmp_path / "backup")
    repository.restore(tmp_path / "backup", replace=True)
    assert content(cypher, ignored=()) == before
    repository.drop("d", with_runs=True)
    repository.restore(tmp_path / "backup")
    assert content(cypher, ignored=()) == before
    zones = "MATCH (n:Marked) RETURN DISTINCT n.moment.timezone, valueType(n.days)"
    assert [*map(tuple, cypher(zones))] == [("Europe/Paris", "LIST<DATE NOT NULL> NOT NULL")]


def test_a_reader_waits_for_a_commit_that_is_announced(repository, address, cypher):
    repository.mine(BEFORE, 2, name="d", run="r")
    notice = """CREATE (:PatternGraph:Draft:Permit {
      key: 'committing', since: datetime() - duration($age)})"""
    cypher(notice, age="PT0S")
    with repository_at(address) as other:
        reader = threading.Thread(target=other.run, args=["r"])
        reader.start()
        time.sleep(0.5)
        assert reader.is_alive()
        cypher("MATCH (notice:Permit) DELETE notice")
        reader.join()
    cypher(notice, age="PT1M")  # as a killed job leaves it
    assert repository.run("r").n_sequences == len(BEFORE)


def test_a_change_that_the_server_has_no_memory_for_is_written_in_batches(
    repository, cypher, monkeypatch
):
    def hungry(self, lock, *_):
        lock.run("UNWIND range(1, 99999) AS n RETURN collect([k IN range(n, n + 99999) | k])")

    monkeypatch.setattr(refresh.Refresh, "apply", hungry)
    repository.mine(BEFORE, 2, name="d", run="r")
    assert repository.mine(AFTER, 2, name="d", run="r", replace=True).n_sequences == len(AFTER)
    assert not cypher("MATCH (draft:Draft) RETURN draft")
