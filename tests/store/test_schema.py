import json
from datetime import datetime

import pytest

from patterngraph import ServerError
from tests.graphs import content
from tests.store.fixtures import FOLDER, answers

ANSWERS = FOLDER / "schema-1.answers.json"


def put_in(cypher, graph):
    """With no help from the package."""
    cypher(
        "CREATE CONSTRAINT patterngraph_key IF NOT EXISTS "
        "FOR (node:PatternGraph) REQUIRE node.key IS UNIQUE"
    )
    for _, values in graph["nodes"]:
        values |= {k: datetime.fromisoformat(values[k]) for k in {"created", "changed"} & {*values}}
    cypher(
        """
        UNWIND $nodes AS node CREATE (made:$(node[0])) SET made = node[1]
        WITH collect(made) AS nodes
        UNWIND $links AS link WITH link, nodes[link[0]] AS a, nodes[link[3]] AS b
        CREATE (a)-[made:$(link[1])]->(b) SET made = link[2]
        """,
        **graph,
    )


def holds(found, known):
    """Whether all that was known is found. A later release may add fields."""
    if isinstance(known, dict):
        return all(key in found and holds(found[key], value) for key, value in known.items())
    if isinstance(known, list):
        return len(found) == len(known) and all(map(holds, found, known))
    return found == (pytest.approx(known) if isinstance(known, float) else known)


@pytest.fixture
def stored(repository, cypher):
    put_in(cypher, json.loads((FOLDER / "schema-1.json").read_text(encoding="utf-8")))
    return repository


def test_schema_1_opens_whole_and_can_be_added_to_and_dropped(stored, cypher, tmp_path):
    found = answers(stored, tmp_path)
    for name, known in json.loads(ANSWERS.read_text()).items():
        assert holds(found[name], known), name
    again = stored.mine("shop", 2, complete=True)
    assert again.concepts().ids == stored.run("complete").concepts().ids
    for name in ("shop", "closed"):
        stored.drop(name, with_runs=True)
    assert not content(cypher)


def test_a_backup_of_schema_1_opens_whole(repository, tmp_path):
    repository.restore(FOLDER / "schema-1.backup")
    found, known = answers(repository, tmp_path), json.loads(ANSWERS.read_text())
    assert known.keys() - found.keys() == {"dataset closed", "run borrowed"}
    assert all(holds(facts, known[name]) for name, facts in found.items())


def test_a_later_schema_is_refused_untouched(stored, cypher, tmp_path):
    assert stored.runs()
    cypher("MATCH (r:Repository) SET r.schema = 2 CREATE (:PatternGraph:Draft {key: 'theirs'})")
    before = content(cypher, ignored=())
    for is_connected in (True, False):
        for job in [
            lambda: stored.drop("orders"),
            lambda: stored.ingest(["a"], "new"),
            lambda: stored.restore(FOLDER / "schema-1.backup", "copy", run_prefix="c"),
            lambda: stored.drop("absent"),
            *[stored.list, lambda: stored.backup("shop", tmp_path / "out")] * (not is_connected),
        ]:
            with pytest.raises(ServerError, match="schema version 2"):
                job()
        stored.close()
    assert content(cypher, ignored=()) == before
