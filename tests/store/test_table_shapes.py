"""What is appended to a dataset is read in the shape, and by the columns, that the dataset was."""

import json

import pytest

from patterngraph import InputError
from tests.readers.conftest import written
from tests.store.test_conventions import table


def test_a_column_that_broke_ties_goes_on_doing_so(repository):
    header, first = "case,activity,time,_SORTING", ["1,b,5,20", "1,a,5,10"]
    repository.ingest(table(header, *first), "s")
    repository.ingest(table(header, *first, "1,d,6,20", "1,c,6,10"), "s", append=True)
    assert written(repository.load("s")) == {"1": "a b c d"}
    with pytest.raises(InputError, match="Case '1' has a new event at the time of a stored one"):
        repository.ingest(table(header, "1,x,5,15"), "s", append=True)


def test_paths_keep_their_separator_and_weights(repository):
    options = {"sequence_column": "path", "weight": "n"}
    run = repository.mine(table("path,n", "Paid Search > Email,40"), name="s", **options)
    assert len([*run.match_many(table("path", "Paid Search > Email")).rows()]) == 1
    repository.ingest(table("path,n", "Paid Search,2"), "s", append=True)
    database = repository.load("s")
    assert list(written(database).values()) == ['"Paid Search" Email', '"Paid Search"']
    assert database.weights.tolist() == [40, 2]
    with pytest.raises(InputError, match="`weight='n'`"):
        repository.ingest(table("path", "Email"), "s", append=True)


def test_ids_and_times_in_parts_and_a_lifecycle_by_its_values_are_remembered(repository):
    header = "shop,no,activity,d,t,state"
    rows = table(header, "x,1,a,2024-05-01,23:00,start", "x,1,a,2024-05-01,23:30,complete")
    repository.ingest(rows, "s", case=["shop", "no"], time=["d", "t"])
    rows = table(header, "x,1,b,2024-05-02,01:00,complete", "x,1,a,2024-05-02,02:00,start")
    repository.ingest(rows, "s", append=True)
    assert written(repository.load("s")) == {"x|1": "a b a"}
    assert repository.cases("s")[0]["running"] == 1


def test_the_object_type_is_remembered(repository):
    header = "ocel:activity,ocel:timestamp,ocel:type:order,ocel:type:item"
    repository.ingest(table(header, "a,1,['o'],['i']"), "s", case="item")
    repository.ingest(table(header, "b,2,['o'],['i']"), "s", append=True)
    assert written(repository.load("s")) == {"i": "a b"}
    with pytest.raises(InputError, match="contradicts"):
        repository.ingest(table(header, "c,3,['o'],['i']"), "s", append=True, case="order")


def test_epochs_that_an_earlier_release_stored_as_numbers_stay_numbers(repository, cypher):
    repository.ingest(table("case,activity,time", "1,a,5"), "s")
    cypher("MATCH (version:Version) REMOVE version.time_kinds")
    repository.ingest(table("case,activity,time", "1,b,1700000000"), "s", append=True)
    assert repository.load("s").times.tolist() == [5, 1700000000]


def test_the_command_line_takes_several_files_and_drops_no_value(cli, tmp_path):
    (folder := tmp_path / "months").mkdir()
    for name, row in (("1.csv", "a,2024-05-01,23:00"), ("2.csv", "b,2024-05-02,01:00")):
        (folder / name).write_text(f"case,activity,d,t\n1,{row}\n")
    files = sorted(folder.iterdir())
    cli("mine", *files, "--time", "d", "--time", "t", "--run", "r")
    assert "already holds" in cli("ingest", folder, "--time", "d", "--time", "t").stderr
    matched = cli("match", "r", "--file", files[0], "--file", files[1], "--format", "json")
    assert len(json.loads(matched.stdout)) == 1
    refused = cli("hmm", "fit", folder, "--label", "d", "--label", "t", fails=True)
    assert "--label takes one value" in refused.stderr
