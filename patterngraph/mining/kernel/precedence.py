"""Which events of a sequence follow which. It is all that the search knows of overlaps.

An event is numbered 64 * block + bit. Those that precede it are all before its *bound*, which is
its own number less its overlap.
"""

from patterngraph.compiled import ALL, NONE, ONE, Bits, bit, highest, inlined, lowest, signed
from patterngraph.mining.kernel.index import Index

UNBOUNDED = 1 << 62


@inlined
def has_overlaps(index: Index) -> bool:
    """It is known when a kernel is compiled."""
    return _is_given(index.has_overlaps)


@inlined
def _is_given(value: bool | None) -> bool:
    return value is not None


@inlined
def bound_of(index: Index, event: int) -> int:
    if not has_overlaps(index):
        return event
    return event - signed(index.overlaps[event + index.event_shift[event >> 6]])


@inlined
def following(index: Index, block: int, start: int) -> Bits:
    """The block's events that follow all of the sequence's events before `start`."""
    mask = NONE - bit(start) if block == start >> 6 else ALL
    left = mask & index.overlapping[block] if has_overlaps(index) else NONE
    while left:
        if bound_of(index, block * 64 + lowest(left)) < start:
            mask ^= bit(lowest(left))
        left &= left - ONE
    return mask


@inlined
def least_bound(index: Index, block: int, events: Bits) -> int:
    """That of the event which begins first, of some in a block."""
    least = UNBOUNDED
    while events:
        least = min(least, bound_of(index, block * 64 + lowest(events)))
        events &= (events - ONE) & index.overlapping[block] if has_overlaps(index) else NONE
    return least


@inlined
def greatest_bound(index: Index, block: int, events: Bits, greatest: int) -> int:
    """That of the event which begins last, of some in a block, or `greatest` if it is greater."""
    while events and block * 64 + highest(events) > greatest:
        greatest = max(greatest, bound_of(index, block * 64 + highest(events)))
        events ^= bit(highest(events))
    return greatest
