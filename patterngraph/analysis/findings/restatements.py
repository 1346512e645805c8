"""Attributes and steps that only say the outcome in other words, and so explain nothing."""

import numpy as np

from patterngraph.analysis.findings.attributes import Attribute
from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM, item_supports

FEW = 10  # cases of a class. With fewer, a real cause may match it by chance.
SAME = 0.98  # Jaccard's index from which two sets of cases are one


def restates(attribute: Attribute, codes: Array) -> bool:
    """Whether it tells a class from all others, or only one class has it."""
    everyone = attribute.totals(np.ones(len(codes)))
    n_values, filled = len(attribute.values), attribute.codes >= 0
    by_value = np.bincount(attribute.codes[filled], minlength=n_values)
    for code in np.flatnonzero(_are_large(codes)):
        hits, size = attribute.totals((codes == code) * 1.0), np.count_nonzero(codes == code)
        if np.any(hits >= SAME * (size + everyone - hits)) or hits[-2] == everyone[-2] >= 2 * FEW:
            return True
        own = np.bincount(attribute.codes[filled], codes[filled] == code, n_values)
        n_astray = np.minimum(own, by_value - own).sum() + hits[-1]
        if everyone[-2] >= 3 * n_values and n_astray <= (1 - SAME) * size:
            return True
    return False


def endings(database: Database, codes: Array) -> list[str]:
    """The activities that end the cases of one class, and occur in no other."""
    steps, found = database.steps, []
    filled = np.flatnonzero(steps.sizes)
    lasts = steps.values[steps.starts[filled + 1] - 1] & ITEM
    for code in np.flatnonzero(_are_large(codes)):
        counts, size = np.bincount(lasts[codes[filled] == code], minlength=1), np.sum(codes == code)
        having = np.unique(steps.owners[steps.values & ITEM == counts.argmax()])
        if counts.max() >= SAME * max(size, len(having)):
            found.append(database.names[counts.argmax()])
    return found


def rivals(database: Database, cut: Database, reaches: Array) -> list[str]:
    """The steps of other outcomes. They rule the activity out, and come later than it would have.

    `cut` has the same cases, with those that do not reach the activity cut as early as the others.
    """
    weights = database.case_weights
    having, reaching = (item_supports(database.steps, weights * each) for each in (True, reaches))
    in_time = item_supports(cut.steps, weights)
    in_time = np.pad(in_time, (0, len(having) - len(in_time)))
    share = weights[reaches].sum() / weights.sum()
    are_rivals = (
        (having >= FEW) & (reaching <= (1 - SAME) * share * having) & (2 * in_time < having)
    )
    return [database.names[code] for code in np.flatnonzero(are_rivals).tolist()]


def _are_large(codes: Array) -> Array:
    sizes = np.bincount(codes)
    return np.asarray((sizes >= FEW) & (len(codes) - sizes >= FEW))
