import random
from xml.etree import ElementTree

import numpy as np
import pytest

import patterngraph
from tests.examples import AWKWARD, DATA, ORDERS, needs_data, random_sequence
from tests.planted import edges_of, found_edges, planted_log
from tests.reference import is_compatible
from tests.reference import pathways as reference


def random_log(seed):
    """Sequences and times by case, and the same as rows."""
    chance = random.Random(seed)
    items = "abcdefg"[: chance.randint(2, 7)]
    usual = [random_sequence(chance, items, 7, 2) for _ in range(chance.randint(1, 8))]
    sequences = {
        f"c{n}": each for n in range(chance.randint(1, 30)) if (each := chance.choice(usual))
    }
    sequences["last"] = [("a",), ("b",)]
    times = {id: sorted(chance.sample(range(99), len(each))) for id, each in sequences.items()}
    rows = [
        {"case": id, "activity": item, "time": time}
        for id, sequence in sequences.items()
        for itemset, time in zip(sequence, times[id], strict=True)
        for item in itemset
    ]
    return sequences, times, rows


@pytest.mark.parametrize("seed", range(40))
def test_every_figure_is_true(seed):
    sequences, times, rows = random_log(seed)
    top = 1 + seed % 5
    found = patterngraph.pathways(rows, top)
    table = [*found.rows()]
    diagrams = [(row["vertices"], row["edges"]) for row in table]
    sizes = [row["cases"] for row in table if row["vertices"]]
    assert sizes == sorted(sizes, reverse=True)
    assert len(sizes) <= top
    assert sorted(id for row in table for id in row["sequences"]) == sorted(sequences)
    assert found.explained == pytest.approx(reference.explained_share(sequences.values(), diagrams))
    for row, diagram in zip(table, diagrams, strict=True):
        own = [sequences[id] for id in row["sequences"]]
        assert row["cases"] == len(own)
        counts = {a: [sum(a in itemset for itemset in each) for each in own] for a in "abcdefg"}
        drawn = {name for label in row["vertices"] for name in label}
        having = {a: np.count_nonzero(each) for a, each in counts.items() if any(each)}
        assert row["optional"] == {a: n / len(own) for a, n in having.items() if a not in drawn}
        means = {a: sum(counts[a]) / n for a, n in having.items()}
        assert row["repeats"] == {a: mean for a, mean in means.items() if mean > 1}
        spans = [times[id][-1] - times[id][0] for id in row["sequences"]]
        assert row["duration"]["median"] == np.median(spans)
        if not drawn:
            assert not reference.explained_share(own, diagrams)
            continue
        assert all(is_compatible(each, *diagram) for each in own)
        assert row["support"] == sum(is_compatible(each, *diagram) for each in sequences.values())
        reached = np.array(
            [
                np.take(times[id], reference.landings(sequences[id], *diagram))
                for id in row["sequences"]
            ]
        )
        for delay in row["delays"]:
            waits = np.diff(reached[:, delay["edge"]])
            assert [delay["median"], delay["p90"]] == pytest.approx(np.quantile(waits, [0.5, 0.9]))


def without_cases(found):
    return [row | {"sequences": None} for row in found.rows()]


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_rows_does_not_matter_and_weights_count_as_copies(seed):
    sequences, _, rows = random_log(seed)
    chance = random.Random(seed)
    weights = {id: chance.randint(1, 4) for id in sequences}
    copies = [r | {"case": f"{r['case']}-{n}"} for r in rows for n in range(weights[r["case"]])]
    expected = without_cases(patterngraph.pathways(copies))
    assert without_cases(patterngraph.pathways(chance.sample(copies, len(copies)))) == expected
    weighted = [row | {"n": weights[row["case"]]} for row in rows]
    assert str(patterngraph.pathways(weighted, weight="n")) == str(patterngraph.pathways(copies))


@pytest.mark.parametrize(("seed", "top"), [(0, 5), (1, 5), (2, 5), (3, 10)])
def test_planted_orders_are_found_and_nothing_else(seed, top):
    orders, cases = planted_log(seed)
    assert {*map(found_edges, patterngraph.pathways(cases, top))} == {*map(edges_of, orders)}


def test_a_loop_is_one_box_and_either_order_is_one_pathway():
    (found,) = patterngraph.pathways(["s a b x x e", "s b a x x x x e"] * 20)
    assert found.partial_order.vertices == (("s",), ("a",), ("b",), ("x",), ("e",))
    assert "x  ↻ 3.0×" in str(found)


def test_a_case_of_thousands_of_activities_is_drawn_in_part_and_the_rest_is_listed():
    (found,) = patterngraph.pathways([range(3000)] * 2)
    assert (len(found.partial_order.vertices), len(found.optional)) == (200, 2800)


def test_two_courses_in_one_case_make_no_third():
    cases = ["s a b c e"] * 40 + ["s a x b c e", "s a b c y e"] * 28 + ["s a x b c y e"] * 3
    assert [each.cases for each in patterngraph.pathways(cases)] == [40, 31, 28]


def timed(*cases):
    return [
        {"case": n, "activity": name, "time": time}
        for n, case in enumerate(cases)
        for name, time in case.items()
    ]


def test_parallel_branches_do_not_count_the_same_time_twice():
    cases = {"s": 0, "a": 1, "b": 9, "e": 10}, {"s": 0, "b": 1, "a": 7, "e": 10}
    (found,) = patterngraph.pathways(timed(*cases))
    shares = {edge: delay.share for edge, delay in found.delays().items()}
    assert shares == pytest.approx({(0, 1): 0.35, (0, 2): 0.45, (1, 3): 0.15, (2, 3): 0.05})


def test_time_after_the_last_step_is_put_down_to_what_ends_it():
    log = timed(*[{"a": 0, "b": 1}] * 9, {"a": 0, "b": 1, "back": 91})
    text = str(patterngraph.pathways(log, 1))
    assert "mainly waiting for back" in text
    ranking = text.partition("Where the time")[2].splitlines()
    assert ranking[1].startswith("(a pathway's last step → back)")
    assert "90%" in ranking[1]


def test_a_step_with_no_predecessor_has_a_line_from_the_top():
    log = timed({"a": 0, "b": 1, "c": 2, "free": 3}, {"free": 0, "a": 1, "b": 2, "c": 3})
    lines = str(patterngraph.pathways(log, 1)[0]).splitlines()[3:]
    last = next(at for at, line in enumerate(lines) if "free" in line)
    assert last > 0
    assert all(line[lines[last].index("●")] == "┊" for line in lines[:last])


def test_names_stay_text():
    found = patterngraph.pathways([AWKWARD[:6], AWKWARD[6:]] * 5)
    assert "\x1b" not in str(found)
    assert not ElementTree.fromstring(found.to_svg()).findall(".//{*}script")


def test_shaping_comes_first():
    (found,) = patterngraph.pathways(
        ORDERS, keep=["Order placed", "Shipped"], where="events > 3", top=1
    )[:1]
    assert {*label for label in found.partial_order.vertices} <= {"Order placed", "Shipped"}


@needs_data
@pytest.mark.parametrize(
    ("name", "least"), [("sepsis.csv", 0.75), ("bpi2012.xes.gz", 0.9), ("helpdesk.csv", 0.985)]
)
def test_real_logs_are_explained_and_every_common_activity_is_seen(name, least):
    database = patterngraph.read(DATA / "logs" / name)
    found = patterngraph.pathways(database)
    assert found.explained >= least
    text, cases = str(found), [{a for itemset in each for a in itemset} for each in database]
    common = [a for a in database.names if 20 * sum(a in case for case in cases) >= len(cases)]
    assert [activity for activity in common if activity not in text] == []
