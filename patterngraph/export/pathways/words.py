"""What the terminal and the picture both say of pathways."""

from collections.abc import Collection, Mapping
from itertools import islice, takewhile

from patterngraph.analysis.figures import (
    REST,
    VISIBLE,
    Division,
    Group,
    Timing,
    endings_of,
    work_of,
)
from patterngraph.export.svg import duration
from patterngraph.progress import counted
from patterngraph.sequences.notation import Itemset, visible

OPTIONAL_SHOWN = 5  # for each pathway
SLOWEST_SHOWN = 5  # for the log
SLOW = 0.1  # the share of a pathway's time from which a wait stands out
LOOP = 1.1  # the mean count from which an activity is shown as repeating


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%.

    >>> percent(0), percent(0.0004), percent(0.137), percent(2999 / 3000), percent(1)
    ('0%', '<1%', '14%', '>99%', '100%')
    """
    share = round(share, 12)
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def time(amount: float, division: Division) -> str:
    return duration(amount, division.is_seconds) if amount else "0"


def name_of(label: Itemset) -> str:
    return visible(" + ".join(label))


def overview(division: Division) -> str:
    pathways = [group for group in division.groups if group.id != REST]
    given, total = sum(group.cases for group in pathways), counted(division.n_cases, "case")
    return (
        f"{counted(len(pathways), 'pathway')} for {given:,} of {total}, "
        f"with {percent(division.explained)} of the steps and their order explained."
    )


def title(division: Division, group: Group) -> str:
    number = "" if group.id == REST else f"{division.groups.index(group) + 1}. "
    return number + visible(group.caption)


def size(division: Division, group: Group) -> list[str]:
    """In cases, and in time."""
    text = f"{counted(group.cases, 'case')} ({percent(group.cases / division.n_cases)})"
    if group.timing is None:
        return [text]
    median, p90, _ = group.timing.duration
    return [text, f"{time(median, division)} end to end, 9 in 10 within {time(p90, division)}"]


def time_off_edges(division: Division) -> dict[str, float]:
    """The shares of the log's time that pass on no edge, by a few words for each."""
    endings = {name: share for name, share in endings_of(division).items() if share >= VISIBLE}
    work = work_of(division)
    shares = {f"a pathway's last step → {visible(name)}": share for name, share in endings.items()}
    shares |= {f"work on {name_of(label)}": work[label] for label in work if work[label] >= VISIBLE}
    if (other := sum(share for share in work.values() if share < VISIBLE)) >= 0.01:
        shares[f"{'other ' * (max(work.values()) >= VISIBLE)}work on the pathways' steps"] = other
    left = 1 - sum(edge.share for _, _, edge in division.slowest()) - sum(endings.values())
    left -= sum(work.values())
    return shares | ({"other time outside the pathways' steps": left} if left >= 0.01 else {})


def ending(timing: Timing) -> str:
    """What the time after a pathway's steps leads to, if one activity takes most of it."""
    for name, share in timing.endings.items():
        if timing.tail and 2 * share > timing.tail.share:
            return f"until the end, mainly waiting for {visible(name)}"
    return "until the end"


def has_work(groups: Collection[Group]) -> bool:
    return any(work.p90 for group in groups if group.timing for work in group.timing.work)


def loop(group: Group, label: Itemset) -> str:
    """How often a box occurs in a case, if that is notably more than once."""
    count = min(group.repeats.get(name, 1) for name in label)
    return "" if count < LOOP else f"↻ {count:.1f}×" if count < 10 else f"↻ {count:,.0f}×"


def common_optional(group: Group) -> list[str]:
    return list(takewhile(lambda name: group.optional[name] >= VISIBLE, group.optional))


def shown_optional(group: Group) -> list[str]:
    return list(islice(common_optional(group), OPTIONAL_SHOWN))


def other_optional(group: Group, drawn: Collection[str]) -> str:
    """A list of the common ones that are not drawn. It counts what it leaves out."""
    others = [name for name in common_optional(group) if name not in drawn]
    room = 2 * OPTIONAL_SHOWN - len(drawn)
    more = f" and {len(others) - room:,} more" if len(others) > room else ""
    return with_shares(others[:room], group.optional) + more


def unshown(division: Division, groups: Collection[Group]) -> list[str]:
    """A line for the common activities that the drawings of some groups do not show."""
    shown = {name for group in groups for label in group.vertices for name in label}
    shown.update(name for group in groups for name in shown_optional(group))
    shares = division.activities()
    names = [name for name, share in shares.items() if share >= VISIBLE and name not in shown]
    return [f"Other common activities, in all cases: {with_shares(names, shares)}"] if names else []


def with_shares(names: list[str], shares: Mapping[str, float]) -> str:
    return ", ".join(f"{visible(name)} ({percent(shares[name])})" for name in names)
