"""A result replaces an earlier result of its kind, and no other file."""

import os
import shutil
import stat

import polars as pl
import pytest

import patterngraph
from patterngraph import InputError
from patterngraph.export.destination import Destination
from patterngraph.export.rows import as_parquet
from tests.conftest import run_command
from tests.examples import ORDERS

THEIRS = {
    "jsonl": '{"id": "c1", "support": 2, "pattern": "theirs"}\n',
    "csv": "id,support,valid_pair,predecessors,patterns,vertices,edges,my notes\n",
    "spmf": "@CONVERTED_FROM_TEXT\n@ITEM=1=a\n1 -1 -2\n",
    "cxt": "B\n\n1\n1\n\nduck\nswims\nX\n",
    "dot": "digraph { a -> b }\n",
    "graphml": '<?xml version="1.0"?>\n<graphml>\n</graphml>\n',
    "parquet": "PAR1 and no more",
    "html": "<!doctype html>\n<html>\n<title>Mine</title>\n",
}
DATA = ["a b c", "a c b", "b"]


def writers(format):
    """All the ways of writing one kind of result in the format."""
    runs = [
        patterngraph.mine(DATA, 1),
        patterngraph.mine(["a", "b"], 2),
        patterngraph.mine(DATA, 1, with_generators=True, label=["x", "y", "x"]),
        patterngraph.mine(DATA, 1, description="kcs"),
    ]
    if format == "html":
        return [run.report for run in runs]
    if format not in ("dot", "graphml"):
        runs += [patterngraph.mine(DATA, 1, kind="closed"), patterngraph.fit(DATA, rounds=1)]
    return [run.export for run in runs]


@pytest.mark.parametrize("format", THEIRS)
def test_only_an_earlier_result_is_replaced(format, tmp_path):
    (path := tmp_path / f"file.{format}").write_text(THEIRS[format])
    first, *others = writers(format)
    with pytest.raises(InputError, match=r"not overwritten.*`overwrite`"):
        first(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == [THEIRS[format]]
    first(path, overwrite=True)
    written = path.read_bytes()
    for write in [*others, first]:
        write(path)
    assert path.read_bytes() == written


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet"])
def test_rules_and_runs_are_different_kinds(format, tmp_path):
    run = patterngraph.mine(DATA, 1)
    rules, concepts = tmp_path / f"rules.{format}", tmp_path / f"run.{format}"
    for _ in range(2):
        run.rules().export(rules)
    run.export(concepts)
    for write, path in ((run.export, rules), (run.rules().export, concepts)):
        with pytest.raises(InputError, match="not overwritten"):
            write(path)


def test_no_command_replaces_a_log(cli, repository, tmp_path):
    repository.mine(ORDERS, "50%", run="r")
    pl.read_csv(ORDERS).write_parquet(tmp_path / "log.parquet")
    for name in ("log.csv", "log.spmf", "log.svg", "log.html", "patterngraph.zip"):
        shutil.copy(ORDERS, tmp_path / name)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for line in (
        "export r --out log.csv",
        "export r --out log.parquet",
        "rules r --out log.csv",
        "mine orders --out log.csv",
        "mine - --out log.csv",
        "hmm fit orders --out log.csv",
        "show r --out log.svg",
        "report r --out log.html",
        "backup orders --out log.csv",
        "generate --sequences 5 --out log.spmf",
        "server browser --save .",
    ):
        done = cli(*line.split(), cwd=tmp_path, input=ORDERS.read_text(), fails=True)
        assert "add --overwrite" in done.stderr, line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    for line in ("show r --out log.svg", "server browser --save ."):
        cli(*line.split(), "--overwrite", cwd=tmp_path)
        cli(*line.split(), cwd=tmp_path)


def test_generated_data_is_replaced_only_by_the_same(tmp_path):
    generate = "generate", "--sequences", 5, "--out", tmp_path / "data.spmf"
    for _ in range(2):
        run_command(*generate)
    assert "--overwrite" in run_command(*generate, "--seed", 1, fails=True).stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_a_special_file_is_never_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (tmp_path / "out.csv").symlink_to(pipe)
    with pytest.raises(InputError, match="device, pipe or socket"):
        patterngraph.mine(DATA, 1).export(tmp_path / "out.csv", overwrite=True)
    assert stat.S_ISFIFO(pipe.stat().st_mode)


def test_a_file_that_appears_meanwhile_stays(tmp_path):
    destination = Destination(path := tmp_path / "out.csv", "run.csv", overwrite=False)
    with pytest.raises(InputError, match="not overwritten"), destination.open():
        path.write_text("case,activity\n")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["case,activity\n"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a device that is full")
def test_a_full_disk_under_parquet_is_a_fault_of_writing():
    def write():
        with open("/dev/full", "wb", buffering=0) as file, as_parquet(file, ["id"]) as lines:
            lines.write(b'{"id": "c"}\n')

    with pytest.raises(OSError, match="No space"):
        write()
