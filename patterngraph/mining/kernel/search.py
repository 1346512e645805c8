"""The depth-first search for all kinds of pattern. It can stop after any node and carry on later.

Children are visited in the order of their steps, so patterns are found in sorted order.
"""

from typing import Any, NamedTuple

from patterngraph.compiled import Array, inlined, kernel, lowest, signed
from patterngraph.mining.kernel.closure import EMIT, PRUNE, SKIP, backscan
from patterngraph.mining.kernel.extend import push_child, push_children, push_root
from patterngraph.mining.kernel.generators import backward_prune
from patterngraph.mining.kernel.index import Index
from patterngraph.mining.kernel.maximality import some_insertion_is_frequent
from patterngraph.mining.kernel.sampling import Sampling, is_kept
from patterngraph.mining.kernel.stack import Stack, Task
from patterngraph.ragged import Ragged
from patterngraph.sequences.extents import add_member
from patterngraph.sequences.steps import ITEM, JOIN

DONE, PAUSED, FULL = 0, 1, 2  # it is the stack that is full
KINDS = "frequent", "generators", "closed", "maximal"
FREQUENT, GENERATORS, CLOSED, MAXIMAL = range(len(KINDS))


class KernelParameters(NamedTuple):
    """What to look for. The limits only spare the search subtrees that the filters would reject."""

    kind: int
    min_support: int  # it may rise from one call to the next
    sampling: Sampling
    max_work: int  # about the nanoseconds that one call may take
    min_length: int
    max_length: int
    first_item: int  # that the first itemset must hold, or -1
    is_excluded: Array  # by item


class Found(NamedTuple):
    """Patterns found, or the buffers that one call of `search` fills with them."""

    patterns: Ragged
    supports: Array
    extents: Ragged  # its `values` is empty if they are not wanted


@kernel
def search(
    index: Index, stack: Stack, task: Task, parameters: KernelParameters, found: Found
) -> tuple[int, int]:
    """Go on with a task, or begin it at a depth of -1. Returns a status and the number found."""
    top = stack.counters[0]
    top.work = n_found = 0
    task_depth = len(task.prefix)
    while top.work < parameters.max_work and _has_space(index, stack, found, n_found):
        if top.nodes + 2 * index.n_items + top.depth + 1 >= len(stack.nodes):
            return FULL, n_found
        differences = top.matches if parameters.kind == GENERATORS else 0
        if top.matches + differences + 2 * signed(index.first_cell[-1]) >= len(stack.masks):
            return FULL, n_found
        depth = top.depth
        if depth < 0:
            node = push_root(index, stack)
        else:
            frame = stack.frames[depth]
            if frame.next == frame.limit:
                if depth <= task_depth:
                    return DONE, n_found
                top.depth -= 1
                top.nodes, top.matches = frame.start, stack.nodes[frame.start - 1].stop
                continue
            node = _enter_next(stack, frame)

        # The nodes of the prefix belong to other tasks, and are only passed through.
        verdict = _verdict(index, stack, node, parameters) if depth >= task_depth else SKIP
        if verdict == PRUNE:
            continue
        children = _expand(index, stack, node, task, parameters)
        if parameters.kind == GENERATORS and depth >= 0:
            has_children = children.next < children.limit
            verdict = max(verdict, backward_prune(index, stack, node, depth, has_children))
            if verdict == PRUNE:
                children.limit = children.next
        if verdict == EMIT and _is_of_kind(index, stack, node, children, parameters):
            _record(index, stack, node, found, n_found)
            if parameters.sampling.width:
                parameters.sampling.found[n_found] = parameters.sampling.weights[top.depth]
            n_found += 1
    return PAUSED, n_found


@inlined
def _verdict(index: Index, stack: Stack, node: Any, parameters: KernelParameters) -> int:
    """EMIT if the node may be wanted, SKIP if only its descendants may, or else PRUNE."""
    depth, serial = stack.counters[0].depth, stack.counters[0].serial
    n_itemsets = stack.frames[depth + 1].itemsets
    if node.support < parameters.min_support or parameters.is_excluded[node.step & ITEM]:
        return PRUNE
    if parameters.sampling.width and not is_kept(parameters.sampling, depth, serial):
        return PRUNE
    lacking = parameters.min_length - depth - 1
    if lacking > 0 and _support_bound(index, stack, node, lacking) < parameters.min_support:
        return PRUNE
    if parameters.first_item >= 0 and n_itemsets == 2 and node.step < JOIN:
        has_first = False
        for step in stack.path[:depth]:
            has_first |= step & ITEM == parameters.first_item
        if not has_first:
            return PRUNE
    return backscan(index, stack, node, n_itemsets) if parameters.kind >= CLOSED else EMIT


@inlined
def _support_bound(index: Index, stack: Stack, node: Any, n_steps: int) -> int:
    """An upper bound on the support of any descendant that is `n_steps` longer."""
    support, previous = 0, -1
    for match in range(node.start, node.stop):
        block = signed(stack.blocks[match])
        sequence = signed(index.owner[block])
        event = 64 * (block - signed(index.first_block[sequence])) + lowest(stack.masks[match])
        start = index.first_step[index.first_event[sequence] + event]
        stop = index.first_step[index.first_event[sequence + 1]]
        if sequence != previous and stop - start > n_steps:
            support += signed(index.weight[sequence])
        previous = sequence
    return support


@inlined
def _expand(index: Index, stack: Stack, node: Any, task: Task, parameters: KernelParameters) -> Any:
    """Push the node's children, and return their frame."""
    top = stack.counters[0]
    depth, task_depth = top.depth, len(task.prefix)
    children = stack.frames[depth + 1]
    children.start = children.next = top.nodes
    is_last = depth + 1 >= parameters.max_length
    # A generator is rarer than its parent. The other two kinds need children to judge a node by.
    is_barren = parameters.kind == GENERATORS and node.support <= parameters.min_support
    if depth + 1 < task_depth and parameters.kind != GENERATORS:  # whose prune needs the siblings
        push_child(index, stack, node, signed(task.prefix[depth + 1]))
    elif not is_barren and (parameters.kind >= CLOSED or not is_last):
        has_siblings = depth >= task_depth and len(index.reach) == 0
        for way in range(2 if index.has_itemsets and depth >= 0 else 1):  # append, then join
            siblings = _siblings(stack, depth, way * JOIN) if has_siblings else (0, 0)
            push_children(index, stack, node, way * JOIN, siblings, parameters.min_support)
    children.stop = top.nodes
    children.limit = children.start if is_last else children.stop
    if depth < task_depth:
        step = signed(task.prefix[depth + 1]) if depth + 1 < task_depth else -1
        low, high = (step, step + 1) if step >= 0 else (task.low, task.high)
        _narrow(stack, children, low, high)
    top.depth += 1
    return children


@inlined
def _is_of_kind(
    index: Index, stack: Stack, node: Any, children: Any, parameters: KernelParameters
) -> bool:
    if parameters.kind == MAXIMAL:
        return children.start == children.stop and not some_insertion_is_frequent(
            index, stack, node, children.itemsets, parameters.min_support
        )
    return parameters.kind != CLOSED or not _has_equal_child(stack, node, children)


@inlined
def _enter_next(stack: Stack, frame: Any) -> Any:
    """Make the frame's next node the current pattern."""
    top = stack.counters[0]
    node = stack.nodes[frame.next]
    frame.next += 1
    top.serial += 1
    top.work += 100
    stack.path[top.depth] = node.step
    if frame.itemsets > 0:  # an earlier child may have lengthened the parent's last itemset
        stack.itemsets[frame.itemsets - 1].stop = top.depth
        stack.itemsets[frame.itemsets - 1].serial = frame.serial
    n_itemsets = frame.itemsets + (node.step < JOIN)
    last = stack.itemsets[n_itemsets - 1]
    if node.step < JOIN:
        last.start = top.depth
    last.stop, last.serial = top.depth + 1, top.serial
    below = stack.frames[top.depth + 1]
    below.itemsets, below.serial = n_itemsets, top.serial
    return node


@inlined
def _siblings(stack: Stack, depth: int, join: int) -> tuple[int, int]:
    """The nodes of the frame whose items could extend its current node in the given way."""
    frame = stack.frames[depth]
    if join and stack.path[depth] >= JOIN:
        return frame.next, frame.stop
    stop = frame.stop
    while stop > frame.start and stack.nodes[stop - 1].step >= JOIN:
        stop -= 1
    return frame.next if join else frame.start, stop


@inlined
def _narrow(stack: Stack, frame: Any, low: int, high: int) -> None:
    while frame.next < frame.limit and stack.nodes[frame.next].step < low:
        frame.next += 1
    while frame.next < frame.limit and stack.nodes[frame.limit - 1].step >= high:
        frame.limit -= 1


@inlined
def _has_equal_child(stack: Stack, node: Any, children: Any) -> bool:
    best = 0
    for child in range(children.start, children.stop):
        best = max(best, stack.nodes[child].support)
    return best == node.support  # type: ignore[no-any-return]


@inlined
def _has_space(index: Index, stack: Stack, found: Found, n_found: int) -> bool:
    steps = found.patterns.starts[n_found] + stack.counters[0].depth + 1
    words = found.extents.starts[n_found] + len(index.weight) // 32 + 1
    has_words = len(found.extents.values) == 0 or words <= len(found.extents.values)
    return n_found < len(found.supports) and steps <= len(found.patterns.values) and has_words


@inlined
def _record(index: Index, stack: Stack, node: Any, found: Found, number: int) -> None:
    start, length = found.patterns.starts[number], stack.counters[0].depth
    for position in range(length):
        found.patterns.values[start + position] = stack.path[position]
    found.patterns.starts[number + 1] = start + length
    found.supports[number] = node.support
    start = stop = found.extents.starts[number]
    if len(found.extents.values):
        for block in stack.blocks[node.start : node.stop]:
            stop = add_member(found.extents.values, start, stop, signed(index.owner[block]))
    found.extents.starts[number + 1] = stop
