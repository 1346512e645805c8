"""From a log to its pathways: search a sample, settle the result on all cases, and describe it."""

import math
from dataclasses import replace

import numpy as np

from patterngraph.analysis.delays import Embedded, time_orders
from patterngraph.analysis.figures import REST, VISIBLE, Division, Group
from patterngraph.analysis.pathways.assigning import Fit, assign, settle
from patterngraph.analysis.pathways.captions import captions
from patterngraph.analysis.pathways.diagram import Diagram
from patterngraph.analysis.pathways.sample import Sample
from patterngraph.analysis.pathways.search import search
from patterngraph.analysis.pathways.variants import Variants
from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.progress import stage
from patterngraph.sequences.database import Database

PLACED = 12  # the most optional activities of a pathway whose place is looked for
MOSTLY = 0.9  # of the cases with an optional activity: so many must have it after that place


def divide(database: Database, top: int) -> Division:
    if database.conventions.patterns_only:
        raise InputError("What came from --from-closed has no events, and so no pathways.")
    with stage("Finding pathways"):
        variants, labels = Variants(database), [(name,) for name in database.names]
        orders = search(Sample(variants), top) if variants.n_facts.any() else []
        fits = settle((Diagram.of(order, labels) for order in orders), variants)
    with stage("Describing pathways"):
        owners, common = assign(fits, len(variants))
        explained = variants.weights * (common / np.maximum(variants.n_facts, 1))
        fits.append(Fit(Diagram((), ()), np.arange(len(variants)), common))
        owners[owners < 0] = len(fits) - 1
        described = [
            _describe(fit, variants, owners == index, explained)
            for index, fit in enumerate(fits)
            if (owners == index).any()
        ]
        described.sort(key=lambda pair: (pair[0].id == REST, -pair[0].cases, pair[0].id))
        groups = [group for group, _ in described]
        timings = time_orders(database, [embedded for _, embedded in described])
    finished = zip(groups, captions(groups), timings, strict=True)
    return Division(
        tuple(replace(group, caption=text, timing=timing) for group, text, timing in finished),
        is_seconds=bool(database.time_unit),
    )


def _describe(
    fit: Fit, variants: Variants, is_own: Array, explained: Array
) -> tuple[Group, Embedded]:
    """The group still lacks what depends on the others: its caption and its timing."""
    diagram, own, names = fit.diagram, np.flatnonzero(is_own), variants.names
    cases, landings = int(variants.weights[own].sum()), variants.landings(diagram, own)
    having, events = variants.tally(own)
    drawn = {name for label in diagram.vertices for name in label}
    present = np.argsort(-having, kind="stable")[: np.count_nonzero(having)].tolist()
    optional = [code for code in present if names[code] not in drawn]
    placed = [code for code in optional[:PLACED] if having[code] >= VISIBLE * cases]
    members = np.flatnonzero(is_own[variants.merged_into])
    group = Group(
        id=diagram.id if drawn else REST,
        caption="",
        vertices=diagram.vertices,
        edges=diagram.edges,
        cases=cases,
        support=int(variants.weights[fit.compatible].sum()),
        explained=math.fsum(explained[own].tolist()) / cases,
        optional={names[code]: int(having[code]) / cases for code in optional},
        follows=_places(diagram, variants, own, landings, placed),
        repeats={
            names[c]: int(events[c]) / int(having[c]) for c in present if events[c] > having[c]
        },
        timing=None,
        members=members.tolist(),
    )
    columns = np.searchsorted(own, variants.merged_into[members])
    return group, Embedded(*diagram, members, landings[:, columns])


def _places(
    diagram: Diagram, variants: Variants, own: Array, landings: Array, activities: list[int]
) -> dict[str, int]:
    """For each activity that has one, the latest vertex after which it mostly first occurs."""
    places, depths = {}, diagram.paths().sum(axis=0)
    firsts = variants.firsts(np.array(activities, np.int64), own)
    for activity, first in zip(activities, variants.bounds(firsts, own), strict=True):
        has = np.flatnonzero(first >= 0)
        weights, landed = variants.weights[own[has]], landings[:, has]
        earlier = np.flatnonzero((landed < first[has]) @ weights >= MOSTLY * weights.sum())
        if len(earlier):
            latest = np.lexsort((landed[earlier] @ weights, depths[earlier]))[-1]
            places[variants.names[activity]] = int(earlier[latest])
    return places
