import io
import json
import random

import polars as pl
import pytest

import patterngraph
from patterngraph import BudgetError, InputError
from patterngraph.export.rows import write_cells
from patterngraph.lattice import implications
from tests import reference
from tests.examples import random_case, random_filters
from tests.reference import parse


def side(patterns):
    return frozenset(tuple(map(tuple, pattern)) for pattern in patterns)


def implied(rules):
    rows = [row for row in rules if row["kind"] == "implication"]
    found = {side(row["if"]): (side(row["then"]), row["support"]) for row in rows}
    assert len(found) == len(rows) == rules.n_implications
    return found


def test_implications_are_those_of_the_definition():
    for seed in range(80):
        database, min_support = random_case(seed)
        size = (
            3
            if len(reference.patterns_of("frequent", database, min_support)) < 30
            else 1 + seed % 2
        )
        run = patterngraph.mine(database, min_support)
        rules = run.rules(size)
        assert implied(rules) == reference.implications(database, min_support, size), seed
        ids = {frozenset(concept.patterns): concept.id for concept in run.concepts()}
        for row in rules:
            given, then = (len(reference.extent(database, side(row[s]))) for s in ("if", "then"))
            both = len(reference.extent(database, side(row["if"] + row["then"])))
            assert (row["support"], row["concept"]) == (both, ids.get(side(row["then"])))
            assert row["confidence"] == pytest.approx(both / given)
            assert row["lift"] == pytest.approx(both / given / (then / len(database)))
        assert len(rules) - rules.n_implications == run.to_networkx().number_of_edges()


def test_many_sequences_that_are_alike_or_not():
    chance = random.Random(0)
    database = [
        tuple((x,) for x in chance.choices("abcd", k=chance.randint(1, 5))) for _ in range(400)
    ]
    rules = patterngraph.mine(database, 4).rules(min_support=6)
    assert implied(rules) == reference.implications(database, 6, 2) != {}


def test_worked_answers():
    galactic = implied(patterngraph.mine(parse("AGT, GCG, TCA, TGCA"), 1).rules())
    assert galactic[side(parse("G, C"))] == (side(parse("GC")), 2)
    figure = implied(patterngraph.mine(parse("CBCAC, CBACCCA, ACACCAAA, CAC"), 1).rules())
    assert figure[side(parse("ACC"))][0] == side(parse("ACCCA, CACCA"))
    rules = patterngraph.mine(parse("ab, ab, ac, d"), 1).rules(min_confidence=0.5)
    (edge,) = (row for row in rules if row["kind"] == "edge")
    assert (edge["if"], edge["then"], edge["support"]) == ([[["a"]]], [[["a"], ["b"]]], 2)
    assert edge["confidence"] == pytest.approx(2 / 3)


def test_rules_in_files(tmp_path):
    rules = patterngraph.mine(parse("AGT, GCG, TCA, TGCA"), 1).rules()
    for suffix in ("jsonl", "parquet", "csv"):
        rules.export(tmp_path / f"rules.{suffix}")
    assert pl.read_parquet(tmp_path / "rules.parquet").to_dicts() == list(rules)
    assert pl.read_ndjson(tmp_path / "rules.jsonl").to_dicts() == list(rules)
    assert pl.read_csv(tmp_path / "rules.csv")["lift"].to_list() == [row["lift"] for row in rules]


def test_the_lines_of_a_file_are_those_of_its_rows(tmp_path):
    odd = ['a "b"', "x;=1+1", "é,\x1b", "%d"]
    rules = patterngraph.mine([odd, odd[::-1], odd[:2]], 1).rules()
    rules.export(tmp_path / "rules.csv")
    rules.export(tmp_path / "rules.jsonl")
    assert any(not row["if"] for row in rules)
    write_cells(cells := io.BytesIO(), rules.columns, rules)
    assert (tmp_path / "rules.csv").read_bytes() == cells.getvalue()
    assert (tmp_path / "rules.jsonl").read_text().splitlines() == [*map(json.dumps, rules)]


def test_too_many_are_refused(monkeypatch):
    monkeypatch.setattr(implications, "MAX_SETS", 3)
    with pytest.raises(BudgetError, match="`max_size`"):
        patterngraph.mine(parse("AGT, GCG, TCA, TGCA"), 1).rules(2)


def test_many_pairs_are_listed_only_when_asked_for(monkeypatch):
    monkeypatch.setattr(implications, "USUAL_PAIRS", 1)
    run = patterngraph.mine(parse("AGT, GCG, TCA, TGCA"), 1)
    assert implied(run.rules()) == implied(run.rules(1)) != implied(run.rules(2))


def test_filters_keep_whole_concepts_linked_among_themselves():
    for seed in range(150):
        (database, min_support), chance = random_case(seed), random.Random(seed)
        filters, top = random_filters(chance, min_support), chance.choice([None, None, 1, 4])
        pairs = reference.valid_pairs(database, min_support)
        passing = {
            extent: len(extent)
            for extent, intent in pairs.items()
            if reference.passes_concepts(intent, len(extent), filters)
        }
        kept = reference.top(passing, top)
        run = patterngraph.mine(database, min_support, top=top, with_generators=True, **filters)
        extents = {c.id: frozenset(map(int, c.sequences())) for c in run.concepts()}
        assert sorted(map(sorted, extents.values())) == sorted(map(sorted, kept)), seed
        generators = reference.patterns_of("generators", database, min_support)
        for concept in run.concepts():
            extent = extents[concept.id]
            assert set(concept.patterns) == pairs[extent]
            above = {extents[id] for id in concept.predecessor_ids}
            assert above == reference.immediate_predecessors(extent, kept), seed
            own = [each for each in generators if reference.extent(database, [each]) == extent]
            assert sorted(concept.generators()) == sorted(own), seed


def listing(database, patterns):
    """As SPMF would write them, if items were named by their numbers."""
    return [
        "".join(f"{' '.join(itemset)} -1 " for itemset in pattern)
        + f"#SUP: {len(ids)} #SID: {' '.join(map(str, ids))}\r\n"
        for pattern in patterns
        if (ids := sorted(reference.extent(database, [pattern])))
    ]


def test_another_miners_results_give_our_own_run(tmp_path):
    for seed in range(60):
        (letters, min_support), chance = random_case(seed), random.Random(seed)
        database = [tuple(tuple(str(ord(x) - 97) for x in e) for e in each) for each in letters]
        frequent = sorted(reference.patterns_of("frequent", database, min_support))
        listed = [
            *reference.closed(database, min_support),
            *chance.sample(frequent, len(frequent) // 3),
        ]
        if not listed:
            continue
        chance.shuffle(listed)
        (tmp_path / "closed.txt").write_text("".join(listing(database, listed)))
        theirs = patterngraph.mine(tmp_path / "closed.txt", from_closed=True)
        ours = patterngraph.mine(database, min_support)
        assert theirs.concepts() == ours.concepts(), seed
        assert [*map(set, (c.sequences() for c in theirs.concepts()))] == [
            set(concept.sequences()) for concept in ours.concepts()
        ]
        if theirs.n_sequences == ours.n_sequences:
            assert implied(theirs.rules()) == implied(ours.rules()), seed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 -1 #SUP: 2\n", "Line 1 does not end in a #SID: list"),
        ("1 -1 #SID: 0\n\n2 -1 #SUP: 3 #SID: 0 1\n", "Line 3 has the support 3, but 2"),
        ("1 -1 #SID: 0\n1 -1 #SID: 1\n", "listed twice"),
        ("1 -1 #SID: 0\nx -1 #SID: 1\n", "line 2, 'x' is not an item"),
        ("1 -1 #SID: 99999999999999999999999\n", "past the limit"),
        ("1 -1 #SID: 0\n1 -1 2 -1 #SID: 0 1\n", "listed for sequence 1, but its part 1 is not"),
    ],
)
def test_faults_in_another_miners_results_are_named(tmp_path, text, message):
    (tmp_path / "closed.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        patterngraph.mine(tmp_path / "closed.txt", from_closed=True)
