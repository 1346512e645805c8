import random

import pytest

import patterngraph
from patterngraph.lattice import diffsets
from patterngraph.options.job import Job
from patterngraph.options.support import Support
from patterngraph.pipeline.jobs import run_job
from tests import reference
from tests.examples import DATA, expected, extent_of, random_case, random_sequence
from tests.reference import contains, parse


def check_against_the_definition(database, min_support):
    concepts = list(patterngraph.mine(database, min_support).concepts())
    extents = {concept.id: extent_of(concept) for concept in concepts}
    pairs = reference.valid_pairs(database, min_support)
    assert len(concepts) == len(pairs)
    assert [c.support for c in concepts] == sorted(map(len, pairs), reverse=True)
    for concept in concepts:
        assert sorted(concept.patterns) == sorted(pairs[extents[concept.id]])
        found = [extents[id] for id in concept.predecessor_ids]
        assert len(found) == len(set(found))
        assert set(found) == reference.immediate_predecessors(extents[concept.id], pairs)


def test_small_random_databases():
    for seed in range(300):
        check_against_the_definition(*random_case(seed))


@pytest.mark.parametrize("seed", range(6))
def test_databases_that_fill_several_words_and_batches(seed):
    chance = random.Random(seed)
    database = [random_sequence(chance, "abcd", 7, 1 + seed % 2) for _ in range(150)]
    check_against_the_definition(database, 3)


def test_diffsets_that_are_cut_short(monkeypatch):
    monkeypatch.setattr(diffsets, "ALLOWANCE", diffsets.STRIDE)
    chance = random.Random(0)
    check_against_the_definition([random_sequence(chance, "abcde", 6, 1) for _ in range(70)], 3)


@pytest.mark.parametrize("seed", range(4))
def test_long_patterns_of_many_items(seed):
    """Blocks of 25 items make patterns that fill a word of bits, and items that share a mask."""
    chance = random.Random(seed)
    blocks = [[[f"{block}{n}"] for n in range(25)] for block in "abcd"]
    short = [[chance.choice("abcd") for _ in range(5)] for _ in range(8)]
    database = [[event for name in row for event in blocks[ord(name) - 97]] for row in short]
    run = patterngraph.mine(database, 2)
    having = {
        pattern.events: {n for n, row in enumerate(run.database) if contains(row, pattern.events)}
        for pattern in run.patterns()
    }
    assert max(map(len, having)) > 64
    for concept in run.concepts():
        extent = extent_of(concept)
        common = [pattern for pattern, theirs in having.items() if theirs >= extent]
        maximal = [p for p in common if not any(q != p and contains(q, p) for q in common)]
        assert sorted(concept.patterns) == sorted(maximal)


def described(text):
    concepts = patterngraph.mine(parse(text), 1).concepts()
    return {"".join(str(n + 1) for n in sorted(extent_of(c))): c for c in concepts}


def shape(concept):
    return len(concept.partial_order.vertices), len(concept.partial_order.edges)


def test_casas_garriga_figure_1():
    concepts = described("CBCAC, CBACCCA, ACACCAAA, CAC")
    answers = {
        "1234": ("CAC", (3, 2)),
        "123": ("CAC, CCA, CCC", (5, 5)),
        "23": ("ACCCA, CACCA", (7, 6)),
        "12": ("CBAC, CBCA, CBCC", (6, 6)),
        "1": ("CBCAC", (5, 4)),
        "2": ("CBACCCA", (7, 6)),
        "3": ("ACACCAAA", (8, 7)),
    }
    assert len({pattern for concept in concepts.values() for pattern in concept.patterns}) == 11
    assert {name: (list(c.patterns), shape(c)) for name, c in concepts.items()} == {
        name: (parse(patterns), counts) for name, (patterns, counts) in answers.items()
    }


def test_casas_garriga_figure_7():
    concepts = described("(AF)DEA, E(ABF)G(BDE), EABG")
    patterns = {pattern for concept in concepts.values() for pattern in concept.patterns}
    assert (len(patterns), len(concepts)) == (9, 6)
    assert (shape(concepts["23"]), shape(concepts["12"])) == ((5, 5), (5, 3))


def test_galactic_table_1_lacks_only_the_concept_that_is_no_valid_pair():
    concepts = described("AGT, GCG, TCA, TGCA")
    answers = {"124": "G", "134": "A, T", "234": "C", "24": "GC", "34": "TCA"}
    answers |= {"1": "AGT", "2": "GCG", "4": "TGCA"}
    assert {name: list(c.patterns) for name, c in concepts.items()} == {
        name: parse(patterns) for name, patterns in answers.items()
    }


def test_henriques_and_antunes():
    run = patterngraph.mine(parse("(bc)a(abc)d, a(ac)c, cad(acd)"), 3)
    assert [set(concept.patterns) for concept in run.concepts()] == [set(parse("a(ac), cc"))]


def test_nothing_in_common_gives_no_concept():
    run = patterngraph.mine(["a", "b"], 2)
    assert (list(run.concepts()), list(run.summary()), list(run.match("a"))) == ([], [], [])


@pytest.mark.parametrize(
    "row",
    expected("expected-lattices.tsv"),
    ids=lambda row: row and f"{row['file']}-{row['min_support']}",
)
def test_public_data(row):
    result = run_job(patterngraph.read(DATA / row["file"]), Job(Support.parse(row["min_support"])))
    assert {
        "closed": len(result.patterns),
        "valid_pairs": len(result.lattice),
        "predecessor_edges": len(result.lattice.predecessors.values),
        "intent_sizes_summed": len(result.lattice.intents.values),
    }.items() <= {name: int(value) for name, value in row.items() if value.isdigit()}.items()
