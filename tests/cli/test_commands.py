import csv
import io
import json
import random
import signal
import socket
import subprocess
import sys

import pytest

import patterngraph
from tests.conftest import command, run_command
from tests.examples import AWKWARD, ORDERS

PLACED = '"Order placed" "Card charged" "Stock checked" ("Invoice sent" Packed) Shipped Delivered'


def test_the_main_job(cli, tmp_path):
    mined = cli("mine", ORDERS, "--min-support", "20%", "--run", "shop")
    assert "80 of 400 sequences" in mined.stderr
    assert "●    Order placed" in mined.stdout

    cli(
        "mine",
        "orders",
        "--min-support",
        "0.2",
        "--out",
        tmp_path / "out.jsonl",
        "--without-sequences",
    )
    exported = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    found = json.loads(
        cli("match", "shop", "--sequence", PLACED, "--all", "--format", "json").stdout
    )
    ids = patterngraph.mine(ORDERS, "20%").match(PLACED, all=True).ids
    assert found == [row for row in exported if row["id"] in ids] != []

    asked = ("query", "ancestors", "--param", "run=shop", "--param", f"id={ids[-1]}")
    assert json.loads(cli(*asked, "--format", "json").stdout) == found[:-1]
    assert [
        row["id"] for row in csv.DictReader(io.StringIO(cli(*asked, "--format", "csv").stdout))
    ] == ids[:-1]
    assert ids[0] in cli(*asked).stdout
    assert "shop" in cli("list").stdout
    cli("drop", "orders", "--with-runs")
    assert json.loads(cli("list", "--format", "json").stdout) == []


def test_the_chosen_support_is_named_and_a_file_needs_no_server(tmp_path):
    done = run_command("mine", ORDERS, "--out", tmp_path / "out.spmf")
    assert "Minimum support: 1 of 400" in done.stderr
    assert done.stdout == ""


def test_bad_input_gets_one_message_and_changes_nothing(cli, cypher, tmp_path):
    for name, text in {"empty.csv": "", "bad.spmf": "1 -1 x\n", "good.spmf": "1 -1 -2\n"}.items():
        (tmp_path / name).write_text(text)
    for arguments, message in [
        ("mine missing.csv", "missing.csv: No such file"),
        ("mine missing", "no file or stored dataset"),
        ("ingest empty.csv", "is empty"),
        ("ingest .", "bad.spmf: On line 1"),
        ("mine", "Give a file"),
        ("mine bad.spmf", "line 1"),
        ("mine good.spmf --min-support 0", "not a minimum support"),
        ("mine good.spmf --min-support 2", "more than the number"),
        ("mine good.spmf --out good.spmf", "overwrite the input"),
        ("mine good.spmf --out a.doc", "must end in"),
        ("mine good.spmf --out no/a.jsonl", "no folder"),
        ("mine good.spmf --out a.jsonl --run r", "stores nothing"),
        ("match r --sequence (a", "without a )"),
        ("match r --sequence a", "no run 'r'"),
        ("query ancestors --param run", "KEY=VALUE"),
        ("drop r", "no dataset or run"),
    ]:
        done = cli(*arguments.split(), fails=True, cwd=tmp_path)
        assert (done.stdout, done.stderr.count("Error: ")) == ("", 1)
        assert message in done.stderr.splitlines()[-1]
    assert not cypher("MATCH (node) RETURN node")
    assert len(list(tmp_path.iterdir())) == 3


def test_a_server_that_cannot_be_used_gets_one_message(cli, cypher):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{unused.getsockname()[1]}"
        for variables, message in [
            ({"NEO4J_PASSWORD": "s3cret-but-wrong"}, "did not accept the password"),
            ({"NEO4J_URI": f"bolt://{closed}"}, "cannot be reached"),
            ({"NEO4J_URI": f"neo4j://{closed}"}, "cannot be reached"),
            ({"NEO4J_URI": f"bolt://neo4j:s3cret@{closed}"}, "must not hold"),
            ({"NEO4J_URI": f"http://{closed}"}, "not a Neo4j address"),
            ({"NEO4J_DATABASE": "absent"}, "absent"),
        ]:
            done = cli("mine", ORDERS, fails=True, **variables)
            assert message in done.stderr.splitlines()[-1]
            assert "s3cret" not in done.stderr
    assert not cypher("MATCH (node) RETURN node")


def test_names_cannot_steer_a_terminal_or_a_spreadsheet(cli, repository):
    run = repository.mine(dict.fromkeys(AWKWARD, AWKWARD), name="=d", run="r")
    asked = ("query", "sequences", "-p", "run=r", "-p", f"id={run.concepts()[0].id}")
    for format in ("table", "csv", "json"):
        assert "\x1b" not in cli(*asked, "--format", format).stdout
    assert "\x1b" not in cli("summary", "r").stdout
    assert next(csv.DictReader(io.StringIO(cli("list", "--format", "csv").stdout)))["name"] == "'=d"


def test_ctrl_c_stops_a_search_that_would_never_end(tmp_path):
    chance = random.Random(0)
    lines = (" -1 ".join(chance.choices("1234", k=400)) + " -1 -2\n" for _ in range(3))
    (tmp_path / "dna.spmf").write_text("".join(lines))
    endless = "--top", 10**9, "--max-patterns", 10**9  # the top k is not sampled for its size
    arguments = "mine", "dna.spmf", "--kind", "closed", *endless, "--out", "out.jsonl"
    with subprocess.Popen(
        command(*arguments), cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as job:
        assert any("Mining closed sequences" in line for line in job.stderr)
        job.send_signal(signal.SIGINT)
        assert (job.wait(30), job.stderr.read()) == (130, "Interrupted.\n")
    assert [path.name for path in tmp_path.iterdir()] == ["dna.spmf"]


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("cli.main", ["numpy", "neo4j"]),
        ("api.repository", ["numba", "polars"]),
        ("api.functions", ["neo4j", "polars", "distributed"]),
    ],
)
def test_heavy_imports_wait(module, absent):
    code = f"import sys, patterngraph.{module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not set(absent) & set(loaded.stdout.split())


def test_exploring_a_run(cli, repository, tmp_path):
    run = repository.mine(["s a b e", "s b a e", "s e"], 2, name="d", run="r")
    top, diamond = run.concepts().ids
    assert "b → e is broken" in cli("explain", "r", diamond, "--sequence", "s a e b").stdout
    assert "event 4  a" in cli("explain", "r", diamond, "--sequence", "s b x a e").stdout
    assert "not in the run's data: x" in cli("match", "r", "--sequence", "s x e").stderr

    (tmp_path / "new.csv").write_text("who,activity\nA,s\nA,e\nB,unknown\n")
    matched = cli("match", "r", "--file", tmp_path / "new.csv", "--case", "who", "--format", "json")
    rows = [(r["sequence"], r["concepts"], r["missed"]) for r in json.loads(matched.stdout)]
    assert rows == [("A", [top], diamond), ("B", [], top)]

    assert "s {a | b} e" in cli("show", "r").stdout
    assert "1 of 2 concepts" in cli("show", "r", diamond, "--lattice", "--top", 1).stderr
    assert cli("show", "r", diamond).stdout.count("●") == 4
    assert "more rows" in cli("query", "in_range", "-p", "run=r", "--limit", 1).stderr
    cli("show", "r", "--out", tmp_path / "lattice.svg")
    assert diamond in (tmp_path / "lattice.svg").read_text()
    assert "no concept" in cli("show", "r", "c0", fails=True).stderr


def test_piped_input_is_previewed_stored_and_appended_to(cli, repository):
    header = "user,page,device,ts\n"
    first, second = header + "u,a,tv,1\n", header + "u,a,tv,1\nu,b,,2\n"
    options = ("-", "--activity", "page", "--activity", "device")
    assert "u   (device=tv page=a)" in cli("ingest", *options, "--dry-run", input=first).stdout
    assert not repository.datasets()
    cli("mine", *options, "--run", "r", input=first)
    assert "--append" in cli("mine", *options, input=second, fails=True).stderr
    assert "out of date: r" in cli("ingest", *options, "--append", input=second).stderr
    assert repository.load("stdin")[0] == (("device=tv", "page=a"), ("page=b",))


def test_the_help_begins_with_the_five_main_commands():
    listed = run_command("--help").stdout.partition("Start here:")[2].partition("\n\n")[0]
    names = [line.split()[0] for line in listed.splitlines() if line[2:3].strip()]
    assert names == ["pathways", "why", "deviations", "report", "mine"]
