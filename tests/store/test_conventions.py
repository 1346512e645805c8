"""A dataset reads what is appended to it, or matched with it, as it was read itself."""

import json
import random
from itertools import pairwise

import pandas as pd
import pytest

import patterngraph
from patterngraph import ConflictError, DataWarning, InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.source import read
from patterngraph.sequences import case_table
from patterngraph.sequences.appending import append
from patterngraph.store.datasets.content import Content
from tests.examples import DATA, needs_data
from tests.readers.conftest import written


def table(header, *rows):
    return [dict(zip(header.split(","), row.split(","), strict=True)) for row in rows]


def random_log(seed):
    """Rows in no order, options, and the same rows as one to four exports."""
    chance = random.Random(seed)
    options = {"case": "order", "time": "at"} if seed % 2 else {}
    options |= chance.choice([{}, {"ties": "row-order"}])
    options |= chance.choice([{}, {}, {"lifecycle": "all"}])
    options |= chance.choice([{}, {"activity": "who"}, {"activity": ["activity", "who"]}])
    if options.get("activity") == ["activity", "who"]:  # see test_intervals for their pairs
        options.setdefault("lifecycle", "complete")
    options |= chance.choice([{}, {"label": "outcome"}])
    options |= chance.choice(
        [{}, {}, {"idle": 2}, {"window": 3}, {"window": 3, "window_step": 2}, {"time_window": 4}]
    )
    rows, transitions = {}, chance.choice([["start", "complete", ""], ["start"] * 5 + ["complete"]])
    for _ in range(chance.randint(4, 16)):
        case, time = chance.choice("pqr"), chance.randrange(12)
        row = {"case": case, "order": case.upper(), "time": time, "at": 20 - time}
        row |= {"activity": chance.choice("abc"), "who": chance.choice("xyz"), "outcome": case * 2}
        row["lifecycle"] = chance.choice(transitions)
        if seed % 5 == 0:
            row["activity"] = chance.sample("abc", 2)
        # A second event with the same items at the same time would be taken for an overlap.
        keys = [(case, time, item) for item in (*row["activity"], row["who"])]
        is_plain = "ties" not in options and "lifecycle" in options
        if is_plain or not any(key in keys for taken in rows for key in taken):
            rows[(*keys, len(rows))] = row
    rows = list(rows.values())
    borders = [0, *sorted(chance.sample(range(1, len(rows)), min(3, len(rows) - 1))), len(rows)]
    return rows, options, [rows[start:stop] for start, stop in pairwise(borders)]


def facts(database):
    times = map(tuple, database.event_times.lists())
    labels = database.labels or [None] * len(database)
    starts = map(tuple, database.event_times.holding(database.began).lists())
    rows = zip(database, starts, times, labels, strict=True)
    return dict(zip(database.cases, rows, strict=True))


def test_appending_in_steps_equals_reading_once():
    for seed in range(80):
        rows, options, (first, *others) = random_log(seed)
        joined = patterngraph.read(first, **options)
        for export in others:
            joined = append(joined, read(export, ReadOptions().like(joined.conventions)))
        whole = patterngraph.read(rows, **options)
        assert facts(joined) == facts(whole), seed
        assert Content(joined).awaited == Content(whole).awaited, seed


def test_so_it_does_through_the_repository_and_a_backup(repository, tmp_path):
    for seed in range(5):
        (rows, options, (first, *others)), name = random_log(seed), f"d{seed}"
        repository.ingest(first, name, **options)
        if seed < 2:
            repository.backup(name, tmp_path / name)
            repository.restore(tmp_path / name, replace=True)
        for export in [*others, first]:
            repository.ingest(export, name, append=True)
        assert facts(repository.load(name)) == facts(patterngraph.read(rows, **options)), seed


def test_a_case_is_matched_as_it_was_mined_whatever_else_the_input_has():
    for seed in range(50):
        rows, options, _ = random_log(seed)
        run = patterngraph.mine(rows, 1, **options)
        found = {match.sequence: match for match in run.match_many(rows, all=True)}
        for concept in run.concepts():
            assert [id for id in found if concept.id in found[id].concepts] == [
                *concept.sequences()
            ]
        new = random_log(seed + 1000)[0] if seed % 5 else rows
        together = list(run.match_many(new))
        cases = dict.fromkeys(row["case"] for row in new)
        alone = [m for case in cases for m in run.match_many([r for r in new if r["case"] == case])]
        # Only the score depends on the file, whose last time says which cases may be running.
        assert [m._replace(score=0) for m in alone] == [m._replace(score=0) for m in together], seed


@needs_data
def test_the_hospital_log_matches_its_own_run(repository):
    run = repository.mine(DATA / "logs/sepsis.csv", "60%", ties="row-order")
    matches = run.match_many(DATA / "logs/sepsis.csv", all=True)
    assert sum(match.compatible for match in matches) == sum(c.support for c in run.concepts())


def test_the_command_needs_no_options_a_second_time(cli, tmp_path):
    (tmp_path / "log.csv").write_text("a,b,c\nc,b,a\na,b,c\n")
    cli("mine", "log.csv", "--input-format", "lines", "--window", 2, "--run", "r", cwd=tmp_path)
    rows = json.loads(cli("match", "r", "--file", tmp_path / "log.csv", "--format", "json").stdout)
    assert [row["missed"] is None or row["compatible"] > 0 for row in rows] == [True] * 6
    refused = cli("match", "r", "--file", "log.csv", "--window", 3, cwd=tmp_path, fails=True)
    assert "read with --window 2 --window-step 1, which --window 3" in refused.stderr


def test_a_model_reads_as_its_data_was():
    rows = table("case,activity,who,time", "1,a,x,1", "1,b,y,1", "2,a,x,1", "2,b,y,1")
    model = patterngraph.fit(rows, activity="who", ties="row-order", rounds=1).model
    assert model.score_many(rows)[0]["log_probability"] == pytest.approx(model.score("x y"))


WIDE = "user_id,order_id,activity,who,time,at"


@pytest.mark.parametrize(
    ("before", "header", "after", "message"),
    [
        ({"case": "order_id"}, WIDE, {"case": "user_id"}, "`case='user_id'` contradicts"),
        ({}, WIDE, {"activity": "who"}, "`activity='who'` contradicts"),
        ({}, WIDE, {"activity": ["activity", "who"]}, "contradicts"),
        ({}, WIDE, {"time": "at"}, "read with `time='time'`"),
        ({"time": "none"}, WIDE, {"time": "at"}, "read with `time='none'`"),
        ({"ties": "row-order"}, WIDE, {"ties": "group"}, "read with `ties='row-order'`"),
        ({}, WIDE, {"lifecycle": "all"}, "read with `lifecycle='intervals'`"),
        ({"idle": 5}, WIDE, {"idle": 6}, "read with `idle=5`"),
        ({}, WIDE, {"window": 2}, "read without cutting"),
        ({"case": "order_id"}, "user_id,x,activity,who,time,at", {}, "has no such column"),
        ({}, "session_id,x,activity,who,time,at", {}, "has no such column"),
    ],
)
def test_what_contradicts_the_dataset_is_refused(repository, before, header, after, message):
    run = repository.mine(table(WIDE, "u,o,a,x,1,1"), name="s", **before)
    new = table(header, "u,o,b,y,2,2")
    with pytest.raises(InputError, match=message):
        repository.ingest(new, "s", append=True, **after)
    with pytest.raises(InputError, match=message):
        run.match_many(new, **after)
    assert repository.datasets()[0]["version"] == 1


def test_a_column_may_have_another_name(repository):
    repository.ingest(
        table("order,activity,who,time", "o,a,x,1"), "s", case="order", activity=["activity", "who"]
    )
    repository.ingest(table("Order,ACTIVITY,Who,Timestamp", "o,b,x,2"), "s", append=True)
    renamed = {"case": "nr", "activity": ["step", "by"]}
    repository.ingest(table("nr,step,by,time", "o,c,x,3"), "s", append=True, **renamed)
    assert written(repository.load("s")) == {"o": " ".join(f"(activity={a} who=x)" for a in "abc")}


@pytest.mark.parametrize(
    ("one", "other", "message"),
    [
        ("2024-01-01 10:00", "2024-01-01T10:00:00+01:00", "have a time zone, but"),
        (pd.Timestamp("2024-01-01"), pd.Timestamp("2024-01-01", tz="CET"), "have a time zone, but"),
        ("10:00", "2024-01-01 09:00", "have dates, but"),
    ],
)
def test_times_that_one_file_may_not_mix_are_refused(repository, one, other, message):
    logs = [pd.DataFrame({"case": [1], "event": ["a"], "time": [time]}) for time in (one, other)]
    for first, second in (logs, logs[::-1]):
        repository.ingest(first, "s", replace=True)
        with pytest.raises(InputError, match=message):
            repository.ingest(second, "s", append=True)


def test_other_rows_cannot_turn_a_date_against_the_dataset():
    run = patterngraph.mine(table("case,event,time", "1,a,13/01/2024", "1,b,14/01/2024"))
    new = table("case,event,time", "9,a,02/01/2024", "9,b,01/02/2024", "8,a,01/13/2024")
    assert run.match_many(new[:2])[0].compatible == 1
    with pytest.raises(InputError, match=r"dataset's order, dmy. Add `date_order='mdy'`"):
        run.match_many(new)
    assert run.match_many(new, date_order="mdy")[0].compatible == 0
    assert len(run.match_many(table("case,event,time", "9,a,Jan 2 2024"))) == 1


def test_a_label_can_change_back(repository):
    for label in ("won", "lost", "won"):
        rows = table("case,activity,time,outcome", f"1,a,1,{label}")
        repository.ingest(rows, "s", label="outcome", append=True)
    assert repository.load("s").labels == ["won"]


def test_the_same_untimed_events_are_never_dropped_in_silence(repository, tmp_path):
    files = [tmp_path / f"{day}.csv" for day in ("mon", "tue", "wed")]
    for file, activity in zip(files, ("login", "logout", "login"), strict=True):
        file.write_text(f"case,activity\n1,{activity}\n")
    for file in files[:2]:
        repository.ingest(file, "s", append=True)
    with pytest.warns(DataWarning, match=r"already holds this input.*`again`"):
        repository.ingest(files[0], "s", append=True)
    with pytest.raises(ConflictError, match="add `again`"):
        repository.ingest(files[2], "s", append=True)
    for again in (True, False):
        repository.ingest(files[2], "s", append=True, again=again)
        assert written(repository.load("s")) == {"1": "login logout login"}


def test_a_start_that_an_earlier_release_stored_gives_way_to_its_completion(repository, cypher):
    header = "case,activity,lifecycle,time"
    repository.ingest(table(header, "1,a,start,1", "1,b,complete,2"), "s")
    cypher(
        """MATCH (v:Version)-[link:HAS_SEQUENCE]->() SET v.unfinished = ['a']
        REMOVE link.awaiting, link.awaited, v.awaited_digest, v.case_columns, v.activity_columns"""
    )
    repository.ingest(table(header, "1,a,complete,3"), "s", append=True)
    assert written(repository.load("s")) == {"1": "b a"}


def test_a_new_case_column_needs_only_its_name(repository, cypher, tmp_path):
    def part(times, **costs):
        rows = [{"case": case, "event": "a", "time": time} for case in costs for time in times]
        return patterngraph.read(rows).with_column("cost", [*costs.values()])

    case_table.COLUMNS.append("cost")
    try:
        repository.ingest(part([1, 9], p=2, q=None), "s", idle=5)
        repository.ingest(part([10], q=3.5, r=4), "s", append=True)
        repository.backup("s", tmp_path / "backup")
        repository.restore(tmp_path / "backup", replace=True)
        assert repository.load("s").case_table == {"cost": [2, 2, 3.5, 3.5, 4]}
    finally:
        case_table.COLUMNS.remove("cost")
    assert cypher("MATCH (s:Sequence {id: 'r#1'}) RETURN s.cost")[0][0] == 4
