import json

import pytest

import patterngraph
from patterngraph.export import chunks
from patterngraph.export.files import replacing
from tests import reference
from tests.examples import AWKWARD, random_case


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
    with pytest.raises(patterngraph.InputError, match="No space"), replacing(path):
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
    patterngraph.mine(["a"], 1).export(path)
    assert path.stat().st_mode & 0o777 == 0o600
