import csv
import json
from xml.etree import ElementTree

import networkx as nx
import polars as pl
import pygraphviz
import pytest

import patterngraph
from patterngraph.export import chunks
from patterngraph.export.destination import Destination
from patterngraph.sequences.notation import visible
from tests import reference
from tests.examples import AWKWARD, ORDERS, random_case


def lines(run, path, **options):
    run.export(path, **options)
    text = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in text] if path.suffix == ".jsonl" else text


def test_the_diamond(tmp_path):
    (line,) = lines(patterngraph.mine(["s a b e", "s b a e"], 2), tmp_path / "out.jsonl")
    assert line == {
        "id": "cc3869666b379f2a0",  # ids are stored, so this one must never change
        "support": 2,
        "valid_pair": True,
        "sequences": ["0", "1"],
        "predecessors": [],
        "patterns": [[["s"], ["a"], ["e"]], [["s"], ["b"], ["e"]]],
        "vertices": [["s"], ["a"], ["b"], ["e"]],
        "edges": [[0, 1], [0, 2], [1, 3], [2, 3]],
    }


def test_json_lines_hold_what_the_run_does(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK", 20)
    name = dict(zip("abcde", AWKWARD[1:], strict=True))
    for seed in range(60):
        database, min_support = random_case(seed)
        cases = {f'"{n}\u2028"': [[name[i] for i in e] for e in s] for n, s in enumerate(database)}
        run = patterngraph.mine(cases, min_support)
        assert lines(run, tmp_path / "out.jsonl", with_sequences=False) == list(
            run.concepts().rows()
        )
        found = [line["sequences"] for line in lines(run, tmp_path / "out.jsonl")]
        assert found == [list(concept.sequences()) for concept in run.concepts()]


def test_closed_sequences_as_json_lines(tmp_path):
    run = patterngraph.mine(reference.parse("x(ab)c, (ab)c"), 2, kind="closed")
    assert lines(run, tmp_path / "out.jsonl") == [{"pattern": [["a", "b"], ["c"]], "support": 2}]


def test_spmf_keeps_numbers_and_lists_positions_on_request(tmp_path):
    run = patterngraph.mine([[[10, 9], 3], [7], [[9, 10], 3]], 2)
    assert lines(run, tmp_path / "out.spmf") == ["9 10 -1 3 -1 #SUP: 2"]
    assert lines(run, tmp_path / "out.spmf", with_sequences=True) == [
        "9 10 -1 3 -1 #SUP: 2 #SID: 0 2"
    ]


def test_spmf_numbers_and_names_other_items(tmp_path):
    legend = ["@CONVERTED_FROM_TEXT", "@ITEM=1=007", "@ITEM=2=two\\u000alines"]
    run = patterngraph.mine([["two\nlines", "007"]], 1)
    assert lines(run, tmp_path / "out.spmf") == [*legend, "2 -1 1 -1 #SUP: 1"]


def test_spmf_keeps_the_numbers_of_named_items(tmp_path):
    (tmp_path / "in.spmf").write_text("@ITEM=5=z\n@ITEM=8=a\n5 8 -1 8 -1 -2\n")
    found = lines(patterngraph.mine(tmp_path / "in.spmf", 1), tmp_path / "out.spmf")
    assert found[1:] == ["@ITEM=5=z", "@ITEM=8=a", "5 8 -1 8 -1 #SUP: 1"]


def test_a_failed_write_leaves_the_old_file_and_a_good_one_keeps_its_mode(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text("old")
    path.chmod(0o600)
    destination = Destination(path, "run.jsonl", overwrite=True)
    with pytest.raises(patterngraph.InputError, match="No space"), destination.open():
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
    patterngraph.mine(["a"], 1).export(path, overwrite=True)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.fixture
def awkward():
    cases = {AWKWARD[0]: AWKWARD, "=2": [AWKWARD[:2], *AWKWARD[:1:-1]], "3": AWKWARD[2:]}
    return patterngraph.mine(cases, 1)


def test_csv_and_parquet_hold_the_same_as_json_lines(awkward, tmp_path):
    records = lines(awkward, tmp_path / "out.jsonl")
    awkward.export(tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").to_dicts() == records
    rows = csv.DictReader(lines(awkward, tmp_path / "out.csv"))
    assert [
        {k: v if k == "id" else json.loads(v) for k, v in row.items()} for row in rows
    ] == records


def test_graphml_reads_back(awkward, tmp_path):
    records = lines(awkward, tmp_path / "out.jsonl")
    awkward.export(tmp_path / "out.graphml")
    graph = nx.read_graphml(tmp_path / "out.graphml")

    def targets(node, type):
        return [other for other, edge in graph[node].items() if edge["type"] == type]

    def record(id, node):
        vertices = targets(id, "HAS_VERTEX")
        return {
            "id": id,
            "support": node["support"],
            "valid_pair": node["valid_pair"],
            **{name: json.loads(node[name]) for name in ("sequences", "patterns")},
            "predecessors": targets(id, "HAS_PREDECESSOR"),
            "vertices": [json.loads(graph.nodes[vertex]["items"]) for vertex in vertices],
            "edges": [
                [n, vertices.index(w)]
                for n, v in enumerate(vertices)
                for w in targets(v, "PRECEDES")
            ],
        }

    assert [
        record(id, node) for id, node in graph.nodes.items() if node["kind"] == "Concept"
    ] == records


def test_graphviz_draws_the_dot_file_with_every_name_as_text(awkward, tmp_path):
    awkward.export(tmp_path / "out.dot")
    graph = pygraphviz.AGraph(str(tmp_path / "out.dot"))
    concepts = list(awkward.concepts())
    assert len(graph.subgraphs()) == len(concepts)
    assert graph.number_of_edges() == sum(
        len(c.partial_order.edges) + len(c.predecessor_ids) for c in concepts
    )
    drawn = ElementTree.fromstring(graph.draw(format="svg", prog="dot"))
    assert set(map(visible, AWKWARD)) <= {text.text for text in drawn.findall(".//{*}text")}


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet", "graphml", "dot", "spmf"])
def test_a_stored_run_exports_as_the_mined_one_did(format, repository, tmp_path):
    for number, (source, support) in enumerate([(ORDERS, 2), (["a", "b"], 2)]):
        patterngraph.mine(source, support).export(tmp_path / f"mined.{format}")
        repository.mine(source, support, name=f"d{number}").export(tmp_path / f"stored.{format}")
        assert (tmp_path / f"stored.{format}").read_bytes() == (
            tmp_path / f"mined.{format}"
        ).read_bytes()
