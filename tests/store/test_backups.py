import gzip
import json

import pytest

from patterngraph import ConflictError, InputError, NotFoundError
from patterngraph.mining import tasks
from patterngraph.orders import build
from patterngraph.sequences.containment import Scanner
from patterngraph.store.backup import write as backup
from patterngraph.store.runs import read
from patterngraph.store.transactions import tables
from tests.examples import AWKWARD
from tests.graphs import content, wipe
from tests.reference import parse
from tests.store.fixtures import FOLDER, fill

FIGURE = parse("CBCAC, CBACCCA, ACACCAAA, CAC")


@pytest.fixture
def saved(repository, tmp_path):
    repository.mine(FIGURE, 1, name="f", run="r")
    repository.backup("f", tmp_path / "f.backup")
    return tmp_path / "f.backup"


def test_every_node_and_relationship_comes_back(repository, cypher, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "PAGE", 3)
    fill(repository, tmp_path)
    repository.mine([[[name] for name in AWKWARD]] * 2, name=AWKWARD[2][:-2], run=AWKWARD[0])
    records = [("a", "start", 1), ("b", "complete", 2)]
    started = [{"case": 1, "activity": a, "lifecycle": b, "time": t / 2} for a, b, t in records]
    repository.ingest(started, "started")
    repository.mine(["a b", "c d", "a d"], 1, name="apart", complete=True)
    repository.rules(repository.mine(["a", "b"], 2, name="nothing").name, store=True)
    names, before = [row["name"] for row in repository.datasets()], content(cypher, ignored=())
    for number, name in enumerate(names):
        repository.backup(name, tmp_path / str(number))
    wipe(cypher)
    for owner, name in [
        (tasks, "search"),
        (build, "_build"),
        (Scanner, "extents"),
        (read, "spaced"),
    ]:
        monkeypatch.delattr(owner, name)
    for replace in (False, True):
        for number, name in enumerate(names):
            assert repository.restore(tmp_path / str(number), replace=replace)["name"] == name
        assert content(cypher, ignored=()) == before


def test_a_backup_does_not_name_the_parts_of_the_graph(repository, saved, cypher):
    text = gzip.decompress(saved.read_bytes()).decode()
    names = cypher("MATCH (a)-[link]-() UNWIND labels(a) + type(link) AS name RETURN DISTINCT name")
    uids = cypher("MATCH (node) WHERE node.uid IS NOT NULL RETURN node.uid")
    assert len(names) > 20
    assert [name for (name,) in names + uids if name in text] == []


def test_a_copy_is_independent_and_can_grow(repository, saved, cypher):
    concepts = list(repository.run("r").concepts())
    repository.restore(saved, "copy", run_prefix="copy-")
    repository.drop("f", with_runs=True)
    assert list(repository.run("copy-r").concepts()) == concepts
    assert repository.match("copy-r", "C A C").ids == [concepts[0].id]
    assert repository.ingest(FIGURE, "copy", append=True)["version"] == 1
    assert repository.ingest(["A B"], "copy", append=True)["version"] == 2
    assert cypher("MATCH (s:Sequence) RETURN count(s)")[0][0] == 5


def test_nothing_is_lost_to_a_restore(repository, saved, cypher):
    repository.mine("f", 2, run="later")
    before = content(cypher)
    for options, message in [
        ({}, "Add `replace`"),
        ({"replace": True}, "runs that the backup lacks: later"),
        ({"name": "copy", "replace": True}, "`run_prefix`"),
    ]:
        with pytest.raises(ConflictError, match=message):
            repository.restore(saved, **options)
    assert content(cypher) == before


def test_nothing_is_lost_to_a_backup(repository, saved, tmp_path, monkeypatch):
    (log := tmp_path / "log.csv").write_text("case,activity")
    with pytest.raises(InputError, match="not overwritten"):
        repository.backup("f", log)
    with pytest.raises(NotFoundError):
        repository.backup("absent", saved)
    before, lines = saved.read_bytes(), backup._lines

    def replace_meanwhile(*arguments):
        repository.mine("f", 2, run="r")
        return lines(*arguments)

    monkeypatch.setattr(backup, "_lines", replace_meanwhile)
    with pytest.raises(ConflictError, match="while it was being read"):
        repository.backup("f", saved)
    assert (log.read_text(), saved.read_bytes()) == ("case,activity", before)


@pytest.mark.parametrize(
    "cut",
    [
        "MATCH (:Concept)-[:HAS_VERTEX]->(v) WITH v LIMIT 1 DETACH DELETE v",
        "MATCH (c:Concept) WITH c LIMIT 1 MATCH (c)-[link:HAS_PATTERN]->() DELETE link",
        "MATCH (p:Pattern) WITH p LIMIT 1 DETACH DELETE p",
    ],
)
def test_a_run_that_lost_a_part_does_not_replace_a_sound_backup(repository, saved, cypher, cut):
    before = saved.read_bytes()
    cypher(cut)
    with pytest.raises(ConflictError, match="deleted with Cypher"):
        repository.backup("f", saved)
    assert saved.read_bytes() == before


def test_a_run_that_is_added_meanwhile_does_not_stop_a_backup(repository, saved, monkeypatch):
    lines = backup._lines

    def add_meanwhile(*arguments):
        repository.mine("f", 2, run="later")
        return lines(*arguments)

    monkeypatch.setattr(backup, "_lines", add_meanwhile)
    repository.backup("f", saved)
    repository.restore(saved, "copy", run_prefix="copy-")
    assert {row["name"] for row in repository.runs()} == {"r", "later", "copy-r"}


def with_last(text, table, column, value):
    """A backup in which a column of a table of one page ends in another value."""
    lines = text.splitlines()
    at = next(n for n, line in enumerate(lines) if line.startswith(b'{"table":"%b"' % table))
    page = json.loads(lines[at + 1])
    page[json.loads(lines[at])["columns"].index(column)][-1] = value
    return gzip.compress(
        b"\n".join([*lines[: at + 1], json.dumps(page).encode(), *lines[at + 2 :]])
    )


def test_a_damaged_or_later_backup_changes_nothing(repository, saved, cypher):
    whole, before = saved.read_bytes(), content(cypher)
    text, first = gzip.decompress(whole), gzip.decompress((FOLDER / "schema-1.backup").read_bytes())

    def edited(old, new, text=text):
        assert old in text
        return gzip.compress(text.replace(old, new, 1))

    for data, message in [
        (b"case,activity\n", "not a file that"),
        (b"", "not a file that"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:-5] + bytes([whole[-5] ^ 1]) + whole[-4:], "damaged"),
        (edited(b'{"end":true}\n', b""), "damaged"),
        (edited(b'"Item"', b'"Item DETACH DELETE root //"', first), "damaged"),
        (edited(b'"name":"r"', b'"name":"unannounced"'), "damaged"),
        (edited(b'"concepts":7', b'"concepts":8'), "damaged"),
        (with_last(text, b"sequences", "items", ["unknown"]), "damaged"),
        (with_last(text, b"sequences", "times", [1]), "damaged"),
        (with_last(text, b"patterns", "support", 10**30), "damaged"),
        (with_last(text, b"concepts", "intent", []), "damaged"),
        (with_last(text, b"concepts", "intent", [-1]), "damaged"),
        (with_last(text, b"concepts", "predecessors", [10**6]), "damaged"),
        (with_last(text, b"orders", "vertices", [[0, ["A"], [10**6]]]), "damaged"),
        (with_last(text, b"orders", "vertices", [[0, ["A"], [0]]]), "damaged"),
        (with_last(text, b"orders", "vertices", [[0, ["unknown"], []]]), "damaged"),
        (edited(b'"schema":', b'"schema":9'), "Upgrade"),
        (edited(b'"patterngraph_backup":', b'"patterngraph_backup":9'), "Upgrade"),
        (edited(b'"times"]', b'"times","weight"]'), "Upgrade"),
    ]:
        saved.write_bytes(data)
        with pytest.raises(InputError, match=message):
            repository.restore(saved, replace=True)
        assert repository.run("r").n_concepts == 7
    repository.ingest(FIGURE, "f")
    assert content(cypher) == before
    with pytest.raises(InputError, match="Could not read it"):
        repository.restore(saved.with_name("absent"))
