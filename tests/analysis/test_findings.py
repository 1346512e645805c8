import random
from datetime import datetime, timedelta
from xml.etree import ElementTree

import pytest

import patterngraph
from patterngraph import InputError
from patterngraph.analysis.findings import finding
from patterngraph.progress import Watcher, watching
from tests.examples import DATA, ORDERS, needs_data, random_sequence
from tests.reference import findings as reference


@pytest.fixture(autouse=True)
def _little_work(monkeypatch):
    monkeypatch.setattr(finding, "WORK", 4_000_000)


class Notes(Watcher):
    text = ""

    def note(self, message):
        self.text += message


def log(sequences, **columns):
    """A case starts every hour, and its events are a minute apart."""
    return [
        {"case": n, "activity": item, "time": datetime(2024, 1, 1) + timedelta(hours=n, minutes=at)}
        | {name: values[n] for name, values in columns.items()}
        for n, events in enumerate(sequences)
        for at, event in enumerate(events)
        for item in ([event] if isinstance(event, str) else event)
    ]


def noise(chance, count, items="abcdefgh", lengths=(4, 10)):
    return [chance.choices(items, k=chance.randint(*lengths)) for _ in range(count)]


def significant(findings):
    return [each for each in findings if each.significant]


@pytest.mark.parametrize("seed", range(25))
def test_each_finding_is_the_best_that_overlaps_no_earlier_one(seed):
    chance, count = random.Random(seed), 9
    database = [random_sequence(chance, "abc", 5, 2) or (("a",),) for _ in range(count)]
    labels = ["x", "y", *chance.choices("xyz", k=count - 2)]
    weights = chance.choices([1, 1, 2], k=count)
    values, limit = chance.choices(range(9), k=count), chance.choice([0.3, 0.5, 0.8])
    rows = log(database, kind=labels, n=weights, size=values)
    found = patterngraph.why(rows, label="kind", weight="n", max_overlap=limit, top=4)

    lengths = reference.conditions(database, values)
    for label in set(labels):
        members, earlier = frozenset(n for n in range(count) if labels[n] == label), []
        own = [each for each in found if each.class_ == label]
        for each in [*own, None][:4]:
            allowed = (
                c
                for c in lengths
                if all(float(reference.overlap(c, e, weights)) <= limit for e in earlier)
            )
            best = max((reference.quality(c, members, weights) for c in allowed), default=0)
            if each is None:
                assert best <= 0
                break
            cases = reference.cases_of(database, each.has, each.lacks)
            if each.where:
                cases = frozenset(
                    int(row["id"]) for row in patterngraph.cases(rows, where=each.where)
                )
            assert reference.quality(cases, members, weights) == best == pytest.approx(each.quality)
            assert sum(map(len, [*each.has, *each.lacks, [[1]]][0])) == lengths[cases]
            assert each.class_supports[label] == reference.weigh(cases & members, weights)
            assert each.support == reference.weigh(cases, weights)
            earlier.append(cases)


def test_the_p_value_is_fishers_over_the_prior():
    sequences, labels = ["a b"] * 30 + ["b a"] * 30, ["x"] * 28 + ["y"] * 31 + ["x"]
    first = patterngraph.why(sequences, label=labels)[0]
    classes, counts, kinds, lengths, patterns = 2, 2, 2, 2 * 3, 2**2
    expected = reference.fisher(28, 30, 29, 60) * classes * counts * kinds * lengths * patterns
    assert first.p_value == pytest.approx(expected, rel=0.01)
    assert patterngraph.why(sequences * 99, label=labels * 99)[0].p_value > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_cause_in_one_case_of_fifty_comes_first(seed):
    chance = random.Random(seed)
    sequences = noise(chance, 4000)
    amounts = [chance.randrange(10_000) for _ in sequences]
    for events in chance.sample(sequences, 1600):
        for item in "xy":
            events.insert(chance.randint(0, len(events)), item)
    is_caused = [
        "y" in events and events.index("y") < events.index("x") and amount >= 9000
        for events, amount in zip(sequences, amounts, strict=True)
    ]
    bad = [chance.random() < (0.95 if each else 0.2) for each in is_caused]
    first, *others = significant(
        patterngraph.why(log(sequences, bad=bad, sum=amounts), by="bad", class_=True)
    )
    assert not [each for each in others if each.p_value < 0.01]
    assert (first.has, first.lacks) == ([(("y",), ("x",))], [])
    assert 8900 < int(*(text.removeprefix('"sum" >= ') for text in first.where)) < 9200


def test_shuffled_labels_give_nothing():
    chance = random.Random(0)
    sequences, labels = noise(chance, 60, "abcd", (2, 5)), [*"xxy" * 20]
    runs = [patterngraph.why(sequences, label=chance.sample(labels, 60), top=1) for _ in range(20)]
    assert sum(bool(significant(each)) for each in runs) <= 1
    assert "Nothing significant sets them apart." in str(runs[0])


@pytest.mark.parametrize("where", ["anywhere", "at the end", "and it ends"])
def test_to_have_gone_on_longer_is_no_finding(where):
    chance = random.Random(where)
    sequences = noise(chance, 2000, lengths=(2, 14))
    for events in sequences[::4]:
        at = len(events) if where == "at the end" else chance.randint(1, len(events))
        events[at:] = ["X"] if where == "and it ends" else ["X", *events[at:], "treated"]
    for events in sequences:
        events.append("end")
    assert not significant(patterngraph.why(sequences, reaches="X"))


def test_findings_count_the_cases_as_they_were_before_the_activity():
    (first, *_) = found = patterngraph.why(ORDERS, reaches="Cancelled")
    having = patterngraph.cases(ORDERS, until="Cancelled", contains=first.has[0])
    assert (first.has, first.support) == ([(("Reminder sent",),)], len(having))
    assert str(first) == "With Reminder sent: 58% reach Cancelled (37 of 64), against 0% otherwise"
    assert "Delivered" not in str(found)


def test_weighted_rows_are_cut_as_their_cases_are():
    paths = [{"path": path, "n": n} for path, n in [("a>X", 300), ("a>b>X", 300), ("a>b>c>d", 900)]]
    assert not significant(patterngraph.why(paths, weight="n", sequence_column="path", reaches="X"))


def test_what_restates_the_outcome_or_comes_after_it_is_left_out():
    chance = random.Random(0)
    ages = [chance.randrange(100) for _ in range(400)]
    sequences = [
        ["in", "X", "bill"] if chance.random() < age / 100 else ["in", "bill"] for age in ages
    ]
    had = ["X" in each for each in sequences]
    reason = [chance.choice(["p", "q", None]) if each else None for each in had]
    rows = log(sequences, age=ages, flag=had, days=[each * 3 for each in had], reason=reason)
    for row in rows:
        is_billed = row["activity"] == "bill"
        row["cost"] = chance.randrange(10) + 5 * had[row["case"]] if is_billed else None
    for source in (rows, patterngraph.read(rows)):
        with watching(notes := Notes()):
            found = significant(patterngraph.why(source, reaches="X"))
        assert {text.split()[0] for each in found for text in each.where} == {'"age"'}
        assert "restate the outcome: 'flag', 'days', 'reason'" in notes.text

    ended = [["in", "won" if each else "lost"] for each in had]
    found = patterngraph.why(log(ended, result=had, age=ages), label="result")
    assert not [each for each in found if each.has or each.lacks or "result" in each.where[0]]


def test_cases_that_have_not_ended_are_not_taken_for_failures():
    chance, rows = random.Random(0), []
    for case in range(1000):
        last = "paid" if chance.random() < 0.7 else "dropped"
        steps = ("order", case), ("bill", case + 1), (last, case + chance.randint(2, 300))
        rows += (
            {"case": case, "activity": item, "time": time, "form": "new" if case > 850 else "old"}
            for item, time in steps
            if time <= 1000
        )
    with watching(notes := Notes()):
        assert not significant(patterngraph.why(rows, reaches="paid"))
        assert not significant(patterngraph.why(rows, by="duration > 100"))
    assert notes.text.count("too close to the log's end") == 2


def test_every_class_gets_findings_and_a_sample_changes_no_figure(monkeypatch):
    monkeypatch.setattr(finding, "SAMPLE", 500)
    sequences = noise(random.Random(0), 3000, "abc")
    for events in sequences[:12]:
        events.append("z")
    labels = ["rare"] * 10 + ["p" if events[0] == "a" else "q" for events in sequences[10:]]
    found = patterngraph.why([[*events, "end"] for events in sequences], label=labels)
    assert {each.class_ for each in significant(found)} == {"p", "q", "rare"}
    first = next(each for each in found if each.class_ == "rare")
    assert (first.has, first.support, first.class_supports["rare"]) == ([(("z",),)], 12, 10)


def test_a_users_text_stays_text():
    name, value = 'a "b" <i>\x1b', "it's <b>"
    rows = log([["<x>"], ["y"]] * 30, **{name: [value, "other", "other"] * 20})
    labels = [n % 3 == 0 and n > 10 for n in range(60)]
    found = patterngraph.why(rows, label=labels, class_="true")
    assert len(patterngraph.cases(rows, where=found[0].where)) == found[0].support == 20
    assert "\x1b" not in str(found)
    assert value in "".join(ElementTree.fromstring(found.to_svg()).itertext())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "with one of `reaches`, `by` and `label`"),
        ({"reaches": "Shipped", "by": "events > 3"}, "with one of"),
        ({"reaches": "Shiped"}, "The nearest are: 'Shipped'"),
        ({"reaches": "Order placed"}, "Every case that counts reaches"),
        ({"by": "events > 99"}, "is 'no' for every case"),
        ({"by": "duration"}, "at most 50 can be classes"),
        ({"by": "cost > 3"}, "there is no column 'cost'"),
        ({"reaches": "Shipped", "class_": "maybe"}, "They are: 'yes', 'no'"),
    ],
)
def test_a_question_that_has_no_answer_is_named(options, message):
    with pytest.raises(InputError, match=message):
        patterngraph.why(ORDERS, **options)


@needs_data
def test_the_hospital_log(monkeypatch):
    monkeypatch.undo()
    path = DATA / "logs/sepsis.csv"
    found = patterngraph.why(path, reaches="Admission IC", class_="yes")
    assert (['"Hypotensie" = true'], 54) in [(each.where, each.support) for each in found]
    late = patterngraph.why(path, between=("ER Sepsis Triage", "IV Antibiotics"), by="delay > 3600")
    assert (late.classes["yes"], late[0].class_supports["yes"]) == (481, 432)
