import gzip
import json

import pytest

from patterngraph import ConflictError, InputError, NotFoundError
from patterngraph.store.backup import archive
from patterngraph.store.backup import write as backup
from tests.examples import AWKWARD
from tests.graphs import content, wipe
from tests.reference import parse
from tests.store.fixtures import fill

FIGURE = parse("CBCAC, CBACCCA, ACACCAAA, CAC")


@pytest.fixture
def saved(repository, tmp_path):
    repository.mine(FIGURE, 1, name="f", run="r")
    repository.backup("f", tmp_path / "f.backup")
    return tmp_path / "f.backup"


def test_every_node_and_relationship_comes_back(repository, cypher, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "BATCH_BYTES", 2000)
    fill(repository, tmp_path)
    repository.mine([[[name] for name in AWKWARD]] * 2, name=AWKWARD[2][:-2], run=AWKWARD[0])
    names, before = [row["name"] for row in repository.datasets()], content(cypher, ignored=())
    for number, name in enumerate(names):
        repository.backup(name, tmp_path / str(number))
    wipe(cypher)
    for replace in (False, True):
        for number, name in enumerate(names):
            assert repository.restore(tmp_path / str(number), replace=replace)["name"] == name
        assert content(cypher, ignored=()) == before


def test_the_order_of_labels_does_not_matter(repository, saved, cypher, monkeypatch):
    whole = gzip.decompress(saved.read_bytes()).splitlines()
    shuffled = "CASE WHEN rand() < 0.5 THEN reverse(labels(node)) ELSE labels(node) END"
    for name in ("_KINDS", "_MEMBERS"):
        monkeypatch.setattr(backup, name, getattr(backup, name).replace("labels(node)", shuffled))
    repository.backup("f", saved)
    assert sorted(gzip.decompress(saved.read_bytes()).splitlines()) == sorted(whole)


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
    before, contents = saved.read_bytes(), backup._contents

    def replace_meanwhile(*arguments):
        repository.mine("f", 2, run="r")
        return contents(*arguments)

    monkeypatch.setattr(backup, "_contents", replace_meanwhile)
    with pytest.raises(ConflictError, match="changed while"):
        repository.backup("f", saved)
    assert (log.read_text(), saved.read_bytes()) == ("case,activity", before)


def test_a_damaged_or_later_backup_changes_nothing(repository, saved, cypher):
    whole, before = saved.read_bytes(), content(cypher)
    text = gzip.decompress(whole)
    head, _, body = text.partition(b"\n")
    later = json.dumps(json.loads(head) | {"schema": 2}, separators=(",", ":")).encode()
    for data, message in [
        (b"case,activity\n", "not a file that"),
        (b"", "not a file that"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:-5] + bytes([whole[-5] ^ 1]) + whole[-4:], "damaged"),
        (gzip.compress(text.removesuffix(b'{"end":true}\n')), "damaged"),
        (gzip.compress(text.replace(b'"Item"', b'"Item DETACH DELETE root //"')), "damaged"),
        (gzip.compress(later + b"\n" + body), "Upgrade"),
    ]:
        saved.write_bytes(data)
        with pytest.raises(InputError, match=message):
            repository.restore(saved, replace=True)
        assert repository.run("r").n_concepts == 7
    repository.ingest(FIGURE, "f")
    assert content(cypher) == before
    with pytest.raises(InputError, match="Could not read it"):
        repository.restore(saved.with_name("absent"))
