"""A forest of patterns, each with its diffset (Zaki and Gouda, 2003).

A pattern hangs under its rarest subpattern, and its diffset is the sequences that it loses against
that one. So an extent that lies within the parent's lies within the pattern's too, unless it holds
a sequence of the diffset. Most diffsets are far shorter than extents.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, bit, highest, kernel
from patterngraph.ragged import Ragged, row_of
from patterngraph.resources.threads import map_spans
from patterngraph.sequences.extents import MEMBERS, count_members, group_of
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import ITEM
from patterngraph.sequences.subpatterns import find_subpatterns, forest

STRIDE = 4  # a diffset is read so many sequences at a time, and repeats its last to fill them
# Sequences for each pattern and each 64 words of extents. The longest diffsets are cut to fit.
ALLOWANCE = 64


class Forest(NamedTuple):
    """Nodes are numbered breadth first, so that a walk from the roots reads memory in order."""

    patterns: Array  # by node
    first_branch: Array  # by node, and one past the last. The nodes before the first are roots.
    subpatterns: Ragged  # by node: nodes
    guards: Array  # by node: the root of an item that it adds to its parent, or else the parent
    diffsets: Ragged  # by node: the last sequences first, as those are long and in most extents
    longest: int  # a diffset of this length may have been cut


def plant(patterns: Patterns, threads: int | None) -> tuple[Forest, Array]:
    """Also the node of each pattern."""
    links = find_subpatterns(patterns.steps, threads)
    branches, roots = forest(links, patterns.supports)
    levels = [roots]
    while len(levels[-1]):
        levels.append(branches.take(levels[-1]).values)
    order, n_roots = np.concatenate(levels), len(roots)
    nodes = np.empty(len(order), np.int32)
    nodes[order] = np.arange(len(order))
    n_branches = branches.sizes[order]
    parents = np.concatenate([roots, np.repeat(order, n_branches)])  # a root is its own
    diffsets, longest = _diffsets(patterns.extents, order, parents, threads)
    first_branch = np.cumsum(np.append(n_roots, n_branches), dtype=np.int32)
    subpatterns = links.holding(nodes[links.values]).take(order)
    guards = _guards(patterns.steps, order, parents, nodes)
    return Forest(order, first_branch, subpatterns, guards, diffsets, longest), nodes


def _guards(steps: Ragged, patterns: Array, parents: Array, nodes: Array) -> Array:
    singles = np.flatnonzero(steps.sizes == 1)
    items = steps.values[steps.starts[singles]]
    root_of = np.full(items.max(initial=0) + 2, -1, np.int32)  # the last stands for later items
    root_of[items] = nodes[singles]
    added = np.empty(len(patterns), np.int32)
    _find_added(steps, patterns, parents, added)
    roots = root_of[added.clip(max=len(root_of) - 1)]
    return np.where(roots >= 0, roots, nodes[parents]).astype(np.uint32)


@kernel
def _find_added(steps: Ragged, patterns: Array, parents: Array, added: Array) -> None:
    """The item at the first step in which each pattern differs from its parent."""
    for row in range(len(added)):
        own, theirs, same = row_of(steps, patterns[row]), row_of(steps, parents[row]), 0
        while same < min(len(theirs), len(own) - 1) and own[same] == theirs[same]:
            same += 1
        added[row] = own[same] & ITEM


def _diffsets(
    extents: Ragged, patterns: Array, parents: Array, threads: int | None
) -> tuple[Ragged, int]:
    counts = count_members(extents)
    sizes = -((counts[patterns] - counts[parents]) // STRIDE) * STRIDE
    longest = STRIDE << int(sizes.max(initial=0)).bit_length()
    allowed = ALLOWANCE * (len(sizes) + len(extents.values) // 64)
    while np.minimum(sizes, longest).sum() > allowed:
        longest //= 2
    sizes = np.minimum(sizes, longest)
    diffsets = Ragged.sized(np.empty(sizes.sum(), np.uint32), sizes)

    def work(start: int, stop: int, halt: Array) -> tuple[int, None]:
        _subtract(extents, patterns[start:stop], parents[start:stop], diffsets.span(start, stop))
        return stop, None

    map_spans("Comparing extents", len(patterns), work, threads)
    return diffsets, longest


@kernel
def _subtract(extents: Ragged, patterns: Array, parents: Array, diffsets: Ragged) -> None:
    for row in range(len(patterns)):
        own, theirs = row_of(extents, patterns[row]), row_of(extents, parents[row])
        diffset, filled, at = row_of(diffsets, row), 0, len(own) - 1
        for word in theirs[::-1]:
            is_shared = group_of(own[at]) == group_of(word)
            lost = word & MEMBERS & ~own[at] if is_shared else word & MEMBERS
            at = max(0, at - is_shared)
            while lost and filled < len(diffset):
                diffset[filled] = 32 * group_of(word) + highest(lost)
                lost ^= bit(highest(lost))
                filled += 1
            if filled == len(diffset):
                break
        for spare in range(filled, len(diffset)):
            diffset[spare] = diffset[spare - 1]
