"""What a program meets around the calls themselves: warnings, forks and hostile shapes."""

import subprocess
import sys
import warnings

import pytest

import patterngraph
from patterngraph import DataWarning, InputError
from patterngraph.export.cells import cell
from tests.conftest import run_command
from tests.examples import ORDERS

POOL = """
import multiprocessing, sys, warnings
import patterngraph

def work(path):
    with warnings.catch_warnings(record=True) as heard, open(path) as file:
        warnings.simplefilter("always", patterngraph.DataWarning)
        sizes = [len(patterngraph.read(each)) for each in (path, file, [{"case": 1, "event": "a"}])]
    for _ in range(2):
        patterngraph.mine(path, 1).export(path + ".parquet")
    try:
        patterngraph.read(path, case="absent")
    except patterngraph.InputError:
        return sizes, len(heard)

patterngraph.read(sys.argv[1])
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(work, [sys.argv[2]]).get(90))
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("case,activity\n1,a\n,b\n", "Left out 1 row with no case id"),
        ("case,activity\n1,a\n1,\n", "Left out 1 row with no activity"),
        ("case,activity,lifecycle\n1,a,schedule\n1,a,complete\n", "Left out 1 record"),
        ("case,activity,time\n1,a,1\n1,a,1\n", "only repeat an activity"),
        ("case,activity,time\n1,a,01/02/2024\n", "The dates fit `date_order='dmy'` or"),
    ],
)
def test_what_is_left_out_or_guessed_is_a_warning_at_the_callers_line(text, message, tmp_path):
    (path := tmp_path / "log.csv").write_text(text)
    with pytest.warns(DataWarning, match=message) as heard:
        patterngraph.mine(path)
    assert [each.filename for each in heard] == [__file__]


def test_a_clean_file_gives_no_warning_and_a_command_only_a_note(tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error", DataWarning)
        patterngraph.mine(ORDERS)
    said = run_command("ingest", "-", "--dry-run", input="case,activity\n1,a\n,b\n").stderr
    assert (said.count("Left out"), "Warning" in said) == (1, False)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is forking usual")
def test_a_forked_worker_reads_and_writes_tables_after_its_parent_did(tmp_path):
    (path := tmp_path / "log.csv").write_text("case,activity\n1,a\n2,b\n,c\n")
    output = subprocess.check_output([sys.executable, "-c", POOL, ORDERS, path], text=True)
    assert output == "([2, 2, 1], 2)\n"


def test_deep_nesting_is_an_error_of_input(tmp_path):
    record = {"case": 1, "activity": "a"}
    for _ in range(2000):
        record = {"case": 1, "activity": "a", "inner": record}
    (path := tmp_path / "log.jsonl").write_text('{"case":1,"x":' * 2000 + "1" + "}" * 2000)
    for source in (path, [record]):
        with pytest.raises(InputError, match="nested too deeply"):
            patterngraph.read(source)


@pytest.mark.parametrize("sign", "=+-@＝＋－＠")
def test_no_part_of_a_cell_starts_a_formula_whatever_the_separator(sign):
    for text in (f"{sign}1", f"x;{sign}1+1;", f'x; "{sign}1";y', f"x\t{sign}1", f"\u3000{sign}1"):
        for value in (text, [text], {text: 1}):
            parts = cell(value).replace("\t", ";").split(";")
            assert not any(part.lstrip('" \u3000').startswith(sign) for part in parts), value
