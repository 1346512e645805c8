"""Logs whose activities overlap, against the definition of an interval order."""

import random
from functools import cache

import pytest

import patterngraph
from patterngraph.api.cases import Cases
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.source import read
from patterngraph.sequences.appending import append
from patterngraph.sequences.containment import containing
from patterngraph.sequences.steps import encode
from tests import reference
from tests.examples import extent_of, random_filters, random_intervals, span_rows
from tests.reference import intervals

KINDS = ["frequent", "closed", "maximal", "generators"]
COLUMNS = {"start_time": "start", "time": "end"}
pytestmark = pytest.mark.filterwarnings("ignore::patterngraph.DataWarning")


@cache
def example(seed):
    log, min_support = random_intervals(seed)
    return log, patterngraph.read(span_rows(log), **COLUMNS), min_support


def supports(run):
    return {pattern.events: pattern.support for pattern in run.patterns()}


@pytest.mark.parametrize("kind", KINDS)
def test_patterns_are_chains(kind):
    for seed in range(250):
        log, database, min_support = example(seed)
        filters = {} if seed % 4 else random_filters(random.Random(seed), min_support)
        wanted = intervals.patterns_of(kind, log, min_support).items()
        wanted = {pattern: n for pattern, n in wanted if reference.passes(pattern, n, filters)}
        assert supports(patterngraph.mine(database, min_support, kind=kind, **filters)) == wanted


def test_overlaps_that_reach_over_many_events():
    """Each case has padding of its own, which is frequent only thanks to one more case."""
    for seed in range(50):
        log, chance = random_intervals(seed)[0], random.Random(seed)
        counts = [[chance.choice([0, 1, 31, 63, 70]) for _ in range(14)] for _ in log]
        padding = [
            [
                (f"x{n}", None, t + (k + 1) / 100)
                for t, count in enumerate(own)
                for k in range(count)
            ]
            for n, own in enumerate(counts)
        ]
        padded = [(*case, *more) for case, more in zip(log, padding, strict=True)]
        padded.append([(f"x{n}", 0, 1) for n in range(len(log))])
        database = patterngraph.read(span_rows(padded), **COLUMNS)
        for kind in KINDS[1:]:
            found = supports(patterngraph.mine(database, 2, kind=kind))
            found = {p: n for p, n in found.items() if not p[0][0].startswith("x")}
            assert found == intervals.patterns_of(kind, [*log, ()], 2), (seed, kind)


def test_valid_pairs_and_their_partial_orders():
    for seed in range(80):
        log, database, min_support = example(seed)
        run = patterngraph.mine(database, min_support)
        concepts = list(run.concepts())
        pairs = intervals.valid_pairs(log, min_support)
        assert {extent_of(each): set(each.patterns) for each in concepts} == pairs, seed
        for concept in concepts:
            order, extent = concept.partial_order, extent_of(concept)
            above = {*map(extent_of, concept.predecessors())}
            assert above == reference.immediate_predecessors(extent, pairs), seed
            assert reference.broken_rule(concept.patterns, order.vertices, order.edges) is None
            for n, case in enumerate(log):
                fits = intervals.is_compatible(case, order.vertices, order.edges)
                assert fits == (n in extent) == run.explain(concept.id, case=n).compatible, seed


def test_the_whole_lattice():
    for seed in range(100):
        log, database, _ = example(seed)
        concepts = patterngraph.mine(database, 1, complete=True).concepts()
        assert {extent_of(c): set(c.patterns) for c in concepts} == intervals.concepts(log), seed


def test_matching_other_cases():
    for seed in range(60):
        run, (log, database, _) = patterngraph.mine(example(seed)[1], 1), example(seed + 1)
        matches = run.match_many(span_rows(log), all=True)
        for n, match in enumerate(matches):
            wanted = {c.id for c in run.concepts() if intervals.extent([log[n]], c.patterns)}
            assert set(match.concepts) == wanted == set(run.match(database[n], all=True).ids)
        for pattern in supports(run):
            found = containing(database.sequences, encode([pattern], database.code_of).values)
            assert set(found.nonzero()[0]) == intervals.extent(log, [pattern]), seed


def test_pathways_count_only_the_pairs_that_do_not_overlap():
    for seed in range(40):
        log, database, _ = example(seed)
        for pathway in patterngraph.pathways(database):
            vertices, edges = pathway.partial_order.vertices, pathway.partial_order.edges
            if not vertices:
                continue
            own = {item for label in vertices for item in label}
            for path in reference.label_paths(vertices, edges):
                own |= {
                    (a, b) for n, x in enumerate(path) for y in path[n + 1 :] for a in x for b in y
                }
            fitting = [case for case in log if intervals.is_compatible(case, vertices, edges)]
            cases = [log[int(id)] for id in pathway.sequences()]
            assert len(fitting) == pathway.support, seed
            assert set(cases) <= set(fitting), seed
            shares = [len(own & facts) / len(facts) for facts in map(intervals.facts, cases)]
            assert pathway.explained == pytest.approx(sum(shares) / len(shares)), seed


@pytest.mark.parametrize("option", ["since", "until", "ignore"])
def test_shaping_keeps_the_overlaps(option):
    for seed in range(100):
        log, database, _ = example(seed)
        if not {"a", "b"} <= {*database.names}:
            continue

        def is_kept(case, activity):
            (span,) = intervals.events([activity])
            marks = [other for other, items in intervals.events(case).items() if "a" in items]
            is_before = all(intervals.precedes(span, mark) for mark in marks)
            return {"since": not is_before, "until": is_before, "ignore": activity[0] != "a"}[
                option
            ]

        shaped = [tuple(each for each in case if is_kept(case, each)) for case in log]
        if any(shaped):
            run = patterngraph.mine(database, 1, kind="frequent", **{option: "a"})
            assert supports(run) == intervals.patterns_of("frequent", shaped, 1), seed


@pytest.mark.parametrize(
    "options",
    [{"kind": "closed", "max_gap": 1}, {"description": "pcs"}, {"kind": "closed", "window": 2}],
)
def test_what_counts_positions_goes_by_completion(options):
    for seed in range(25):
        log, _, _ = example(seed)
        ended = [row for row in span_rows(log) if row["end"] is not None]
        if ended:
            found = supports(patterngraph.mine(span_rows(log), 1, **COLUMNS, **options))
            assert found == supports(patterngraph.mine(ended, 1, time="end", **options)), seed


def records_of(log):
    return [
        {"case": str(n), "activity": activity, "time": time, "lifecycle": transition}
        for n, case in enumerate(log)
        for activity, *times in case
        for time, transition in zip(times, ("start", "complete"), strict=True)
        if time is not None
    ]


def by_case(database):
    """All that is known of each case."""
    rows = database.to_polars("events").drop("event").rows()
    return sorted(rows, key=str), {row["id"]: row for row in Cases(database)}


def test_start_and_complete_records_are_paired():
    for seed in range(60):
        records = records_of([*example(seed)[0], [("a", 0, 1)]])
        random.Random(seed).shuffle(records)
        own = {}
        for record in records:
            own.setdefault(record["case"], []).append([*record.values()][1:])
        found = supports(patterngraph.mine(records, 1, kind="frequent"))
        assert found == intervals.patterns_of("frequent", [*map(intervals.paired, own.values())], 1)


def appended(*parts, **options):
    database = read(parts[0], ReadOptions.of(options))
    for part in parts[1:]:
        database = append(database, read(part, ReadOptions().like(database.conventions)))
    return database


def test_records_that_arrive_in_parts_give_the_whole():
    """In any order, and with one part sent twice."""
    for seed in range(40):
        chance, records = random.Random(seed), records_of(example(seed)[0])
        part_of = {time: chance.randrange(3) if seed % 2 else time // 4 for time in range(15)}
        parts = [[each for each in records if part_of[each["time"]] == n] for n in range(4)]
        parts[0] += (pair := records_of([(), [("a", 20, 21)]]))
        parts = [*filter(None, parts)]
        wanted = by_case(patterngraph.read(records + pair))
        assert by_case(appended(*parts, chance.choice(parts))) == wanted, seed


def test_further_columns_and_rows_without_times_are_paired_across_parts():
    for seed in range(30):
        log = [*example(seed)[0], [("a", -2, -1)]]
        records = sorted(
            records_of(log), key=lambda each: (each["time"], each["lifecycle"] != "start")
        )
        for n, record in enumerate(records):
            record |= {"time": n, "who": record["activity"].upper()}
        options = {"activity": ["activity", "who"]} if seed % 2 else {"time": "none"}
        cut = random.Random(seed).randrange(1, len(records))
        whole = patterngraph.read(records, **options)
        joined = appended(records[:cut], records[cut:], **options)
        assert (list(joined), joined.sequences.all_overlaps().lists()) == (
            list(whole),
            whole.sequences.all_overlaps().lists(),
        ), seed


def test_a_running_activity_is_ended_by_a_later_export():
    for seed in range(25):
        rows = [*{str(each): each for each in span_rows(example(seed)[0])}.values()]
        rows = [*{(row["case"], row["activity"], row["start"]): row for row in rows}.values()]
        rows = [row for row in rows if row["start"] is not None]
        now = random.Random(seed).randint(0, 6)
        earlier = [
            row if row["end"] is not None and row["end"] <= now else row | {"end": None}
            for row in rows
            if row["start"] <= now
        ]
        later = [row for row in rows if row["end"] is None or row["end"] >= now]
        if earlier and later:
            wanted = by_case(patterngraph.read(rows, **COLUMNS))
            assert by_case(appended(earlier, later, **COLUMNS)) == wanted, seed
            assert by_case(appended(later, earlier, **COLUMNS)) == wanted, seed
