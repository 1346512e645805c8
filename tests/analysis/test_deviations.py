import math
import random
import re
from itertools import product

import numpy as np
import pytest

import patterngraph
from patterngraph import InputError, NotFoundError
from patterngraph.analysis.deviations import model, repairs
from patterngraph.analysis.deviations.implications import Implications
from patterngraph.analysis.deviations.successions import Successions
from patterngraph.analysis.deviations.traces import END
from patterngraph.ragged import Ragged
from patterngraph.sequences.steps import JOIN
from tests.damaging import damaged_log
from tests.examples import DATA, needs_data


def course(chance):
    """c and d come in either order, and the choice of x or y decides a much later step."""
    choice = chance.choice(["xp", "yq"])
    return ["a", choice[0], "b", *chance.sample("cd", 2), "e", "f", "g", choice[1], "h"]


def courses(count, seed=0):
    chance = random.Random(seed)
    return [course(chance) for _ in range(count)]


def rows_of(cases, first=0, apart=100):
    """Steps take 1 to 5, and cases start one after another."""
    chance = random.Random(first)
    return [
        {"case": f"c{case}", "activity": step, "time": apart * case + 3 * at + chance.randrange(3)}
        for case, steps in enumerate(cases, first)
        for at, step in enumerate(steps)
    ]


@pytest.mark.parametrize(
    ("case", "kind", "item", "at"),
    [
        ("axbcdegph", "missing", "f", 7),
        ("axbcdefgp", "missing", "h", 10),
        ("axbcdzefgph", "extra", "z", 6),
        ("axbcdefgefgph", "repeated", "e", 9),
        ("axgbcdefph", "early", "g", 3),
        ("axcdefbgph", "late", "b", 7),
    ],
)
def test_each_kind_is_named_with_its_step(case, kind, item, at):
    log = courses(400)
    for found in (
        patterngraph.deviations([*log, list(case)])[0],
        patterngraph.deviations(log, [list(case)])[0],
    ):
        assert (found.deviates, found.kind, found.item, found.at) == (True, kind, item, at)
        assert re.fullmatch(rf"{item} .*; 0 of \d+ such cases do that\.", found.reason)


def test_a_choice_binds_a_step_at_any_distance():
    assert patterngraph.deviations(courses(400), [list("axbcdefgqh")])[0].deviates


def test_usual_courses_and_either_order_score_near_zero():
    log, planted = damaged_log(courses(1000), 0.2, random.Random(1), "ijklmnorstuvwz")
    found, usual = patterngraph.deviations(log), {*map(tuple, courses(200))}
    for case, events in enumerate(log):
        assert (found.scores[case] < 0.05) == (tuple(events) in usual), (events, planted[case])
    assert [each.score for each in found] == sorted(found.scores, reverse=True)
    assert patterngraph.deviations(courses(1000)).n_deviating == 0


def test_in_a_log_with_no_usual_order_few_cases_deviate():
    chance = random.Random(0)
    log = [chance.choices([f"page {n}" for n in range(60)], k=30) for _ in range(100)]
    assert patterngraph.deviations(log).share <= 0.05


def test_activities_at_one_time_are_no_deviation():
    tied = [["a", "x", "b", ("c", "d"), ("e", "f"), "g", "p", "h"]]
    assert not patterngraph.deviations(courses(300) + tied)[0].deviates


def test_implications_against_their_definitions():
    for seed in range(40):
        chance = random.Random(seed)
        rows = [chance.choices(range(1, 6), k=chance.randint(1, 7)) for _ in range(12)]
        rows = [row + [END] * (chance.random() < 0.8) for row in rows]
        counts = np.array(chance.choices(range(1, 4), k=len(rows)))
        found = Implications.of(Ragged.of(rows), counts, 6)
        cases = [row for row, count in zip(rows, counts, strict=True) for _ in range(count)]
        for step, other in product(range(1, 6), repeat=2):
            having = [case for case in cases if step in case]
            ended = [case[::-1] for case in having if END in case]
            assert found.breaking[:, step, other].tolist() == [
                sum(other not in case[: case.index(step)] for case in having),
                sum(other not in case[: case.index(step)] for case in ended),
                sum(case.count(other) > (other == step) for case in having),
            ]
            assert found.having[:, step].tolist() == [len(having), len(ended), len(having)]
            both = [case for case in having if other in case]
            assert found.ahead[step, other] == sum(c.index(step) < c.index(other) for c in both)


def all_repairs(steps, n_symbols):
    """Each with the number of ways in which a case can have such a slip."""
    n = len(steps) + 1
    for at in range(n):
        for size in (1, 2):
            for added in product(range(2, n_symbols), repeat=size):
                yield [*steps[:at], *added, *steps[at:]], 2 * n
    for at in range(len(steps)):
        yield steps[:at] + steps[at + 1 :], n_symbols * n
        if at + 1 < len(steps):
            yield steps[:at] + steps[at + 2 :], n_symbols**2 * n * (n // 2 + 1)
        for size in range(1, min(3, len(steps) - at) + 1):
            block, rest = steps[at : at + size], steps[:at] + steps[at + size :]
            if any(steps[at - size - gap :][:size] == block for gap in range(at - size + 1)[:6]):
                yield rest, 9 * n
            for place in range(max(0, at - 5), min(len(rest), at + 5) + 1):
                if size < 3 and place != at:
                    yield rest[:place] + block + rest[place:], 8 * n


def chance_by_definition(weights, steps):
    total, done = 1.0, []
    for step in [*steps, END]:
        second, last = [END, END, *done][-2:]
        sums = weights.bias + weights.contexts[0, last] + weights.contexts[1, second]
        for earlier in set(done):
            sums += weights.history[: min(done.count(earlier), 2), earlier].sum(axis=0)
            for symbol in set(done):
                if done[::-1].index(earlier) < done[::-1].index(symbol):
                    sums[symbol] += weights.history[2, earlier, symbol]
        total *= float(np.exp(sums[step]) / np.exp(sums).sum()) + repairs.FLOOR
        done.append(step)
    return total


def test_the_odds_are_near_the_sum_over_all_repairs():
    log, n_symbols = [[2, 3, 4, 5, 6], [2, 4, 3, 5, 6], [2, 3, 4, 5, 3, 4, 5, 6]], 7
    weights = model.learn(Ragged.of([[*c, END] for c in log]), np.full(3, 2000), n_symbols)
    weights.contexts[2:] = 0  # these are found by a hash

    def chance_of(steps):
        return chance_by_definition(weights, steps)

    kinds = "missing", "repeated", "early", "late"
    for steps in damaged_log(log * 5, 1, random.Random(0), [], kinds)[0]:
        total = sum(chance_of(each) / (5 * ways) for each, ways in all_repairs(steps, n_symbols))
        odds = math.log(total / chance_of(steps))
        found = repairs.judge(weights, Ragged.of([[*steps, END]]))["odds"][0]
        assert odds - 1 < found < odds + 0.1 if odds > 0 else found < 0


def test_a_sentence_counts_the_other_cases():
    log = damaged_log(courses(600), 0.3, random.Random(2), ["z"])[0]
    texts, checked = ["".join(case) for case in log], 0
    claims = {
        r"(\w) came before (\w)": (r"^[^{1}]*{0}.*{1}", r"{0}.*{1}|{1}.*{0}"),
        r"(\w) came after (\w)": (r"^[^{0}]*{1}.*{0}", r"{0}.*{1}|{1}.*{0}"),
        r"(\w) is missing before (\w)": (r"^[^{0}]*{1}", r"{1}"),
        r"(\w) is missing after (\w)": (r"{1}[^{0}]*$", r"{1}"),
        r"(\w) occurred more than once": (r"{0}.*{0}", r"{0}"),
        r"(\w) occurred at all": (r"{0}", r""),
        r"(\w) is \w+: it came right after (\w)": (r"{1}{0}", r"{1}"),
        r"\w is \w+: (\w) came right after (\w) → (\w)": (r"{1}{2}{0}", r"{1}{2}"),
    }
    for each in patterngraph.deviations(log):
        others = [text for case, text in enumerate(texts) if case != int(each.sequence)]
        for claim, tests in claims.items():
            if said := re.match(rf"{claim}; (\d+) of (\d+)", each.reason or ""):
                *names, doing, such = said.groups()
                counts = [sum(bool(re.search(t.format(*names), o)) for o in others) for t in tests]
                assert [int(doing), int(such)] == counts, each
                checked += 1
    assert checked > 60


def test_events_in_a_row_are_counted_whole():
    for seed in range(30):
        chance = random.Random(seed)
        events = [[2], [3], [4], [2, 3], [2, 3, 4]]
        cases = [[*chance.choices(events, k=chance.randrange(6)), [END]] for _ in range(8)]
        rows = [[s | JOIN * (s != event[0]) for event in case for s in event] for case in cases]
        found = Successions(Ragged.of(rows), np.full(8, 2), 3)
        for size in (1, 2, 3):
            for wanted in map(list, product([[END], *events], repeat=size)):
                having = (any([[END], *c][at:][:size] == wanted for at in range(7)) for c in cases)
                assert found.cases_with(wanted) == 2 * sum(having)


def test_a_running_case_is_not_blamed_for_steps_to_come():
    log = rows_of(courses(300))
    stopped, begun, wrong = "axbcd", "axb", "axcd"
    new = rows_of([stopped], 400) + rows_of([begun], 500) + rows_of([wrong], 501, 99.8)
    found = patterngraph.deviations(log, new)
    states = [(each.running, each.deviates) for each in map(found.of, ("c400", "c500", "c501"))]
    assert states == [(False, True), (True, False), (True, True)]
    assert patterngraph.deviations(courses(300), [list(begun)])[0].deviates
    assert not patterngraph.deviations(courses(300), [list(begun)], running=True)[0].deviates


def test_new_events_are_judged_with_the_history_of_their_case():
    rows = rows_of([*courses(300), "axbcdefgph", "aybcdefgph"], apart=1)
    is_new = [row["case"] in ("c300", "c301") and row["activity"] in "fgph" for row in rows]
    log, new = ([r for r, n in zip(rows, is_new, strict=True) if n == side] for side in (0, 1))
    found = patterngraph.deviations(log, new)
    assert [(each.sequence, each.deviates) for each in found] == [("c301", True), ("c300", False)]


def test_a_slow_step_is_apart_from_the_order():
    rows = rows_of(courses(300))
    for row in rows:
        row["time"] += 60 * (row["case"] == "c7" and row["activity"] in "fgpqh")
    found = patterngraph.deviations(rows)
    assert [each.sequence for each in found if each.slow or each.deviates] == ["c7"]
    assert re.fullmatch(r"f came 6\d after e; 19 in 20 take at most 5\.", found.of("c7").slow)
    assert not found.of("c7").deviates
    assert "    7  f  ◂ slow" in found.explain("c7")


def test_a_weight_counts_as_so_many_cases():
    counts = {"a b c d": 300, "a c b d": 100, "a d": 1, "b a c d": 2}
    table = [{"path": path.replace(" ", " > "), "count": n} for path, n in counts.items()]
    weighted = patterngraph.deviations(table, sequence_column="path", weight="count")
    plain = patterngraph.deviations([path for path, n in counts.items() for _ in range(n)])
    assert weighted.scores.tolist() == plain.scores[[0, 300, 400, 401]].tolist()
    assert (weighted.n_deviating, weighted.n_cases) == (plain.n_deviating, 403) == (3, 403)


def test_the_order_of_the_cases_changes_no_score():
    log = damaged_log(courses(300), 0.3, random.Random(3), ["z"])[0]
    scores = patterngraph.deviations(log).scores.tolist()
    assert patterngraph.deviations(log[::-1]).scores.tolist() == scores[::-1]


@pytest.mark.parametrize("log", [["a"], ["a b", "c"], ["a b c"] * 3, [[], ["a"]]])
def test_a_few_cases_show_no_deviation(log):
    found = patterngraph.deviations(log)
    assert (len(found), found.n_deviating) == (len(log), 0)
    assert found.to_polars().columns[:3] == ["sequence", "score", "deviates"]


def test_mistakes_are_named():
    with pytest.raises(NotFoundError, match="no case 'nine'"):
        patterngraph.deviations(courses(9)).of("nine")
    with pytest.raises(InputError, match="No case is left"):
        patterngraph.deviations(courses(9), where="events > 99")


@needs_data
def test_the_commonest_path_of_helpdesk_scores_near_zero():
    log = patterngraph.read(DATA / "logs/helpdesk.csv")
    cases, found = list(log), patterngraph.deviations(log)
    commonest = max(set(cases), key=cases.count)
    assert found.scores[cases.index(commonest)] < 0.01
    assert 0.005 < found.share < 0.06
