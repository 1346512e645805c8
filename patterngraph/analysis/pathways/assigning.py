"""Giving each variant to the compatible diagram that explains it best. All of this is exact."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.analysis.pathways.diagram import Diagram
from patterngraph.analysis.pathways.variants import Variants
from patterngraph.compiled import Array
from patterngraph.sequences.database import Database


class Fit(NamedTuple):
    """A diagram against the variants."""

    diagram: Diagram
    compatible: Array
    common: Array  # for each of those, the facts that it shares with the diagram

    @staticmethod
    def of(diagram: Diagram, variants: Variants, among: Array | None = None) -> Fit:
        among = np.arange(len(variants)) if among is None else among
        compatible = variants.compatible(diagram, among)
        return Fit(diagram, compatible, variants.common(diagram, compatible))


def assign(fits: Sequence[Fit], n_variants: int) -> tuple[Array, Array]:
    """For each variant, the index of its diagram or -1, and the facts that this explains.

    A tie goes to the diagram with fewer vertices and edges, and then by id.
    """

    def simplicity(index: int) -> tuple[int, str]:
        diagram = fits[index].diagram
        return len(diagram.vertices) + len(diagram.edges), diagram.id

    owners, most = np.full(n_variants, -1), np.zeros(n_variants, np.int32)
    for index in sorted(range(len(fits)), key=simplicity):
        _, compatible, common = fits[index]
        is_better = common > most[compatible]
        owners[compatible[is_better]], most[compatible[is_better]] = index, common[is_better]
    return owners, most


def settle(diagrams: Iterable[Diagram], variants: Variants) -> list[Fit]:
    """Close each diagram over the variants that it is given, until none changes.

    That explains no variant less. A diagram that is given none goes.
    """
    fits = [Fit.of(diagram, variants) for diagram in diagrams]
    closed_over: dict[Diagram, Array] = {}
    while True:
        owners, settled = assign(fits, len(variants))[0], []
        for index, fit in enumerate(fits):
            if not len(members := np.flatnonzero(owners == index)):
                continue
            if not np.array_equal(members, closed_over.get(fit.diagram, ())):
                closed = variants.closure(fit.diagram, members)
                closed_over[closed] = members
                if closed != fit.diagram:
                    fit = Fit.of(closed, variants, fit.compatible)
            settled.append(fit)
        if [fit.diagram for fit in settled] == [fit.diagram for fit in fits]:
            return fits
        fits = settled


def assign_new(diagrams: Sequence[Diagram], database: Database) -> tuple[Array, Array]:
    """For each sequence, the index of its diagram or -1, and the share of it that is explained."""
    variants, known = Variants(database), database.code_of.keys()
    possible = [
        index
        for index, diagram in enumerate(diagrams)
        if diagram.vertices and all(known >= {*label} for label in diagram.vertices)
    ]
    owners, common = assign([Fit.of(diagrams[i], variants) for i in possible], len(variants))
    shares = common / np.maximum(variants.n_facts, 1)
    return np.array([*possible, -1])[owners][variants.merged_into], shares[variants.merged_into]
