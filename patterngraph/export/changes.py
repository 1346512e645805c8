"""Changes as sentences."""

from itertools import islice

from patterngraph.analysis.changes.results import Change, Comparison
from patterngraph.export.findings import chance, in_words
from patterngraph.export.pathways.words import name_of, percent
from patterngraph.export.svg import duration
from patterngraph.progress import counted
from patterngraph.sequences.notation import visible, write

NAMED = 5  # new activities that are too rare to be significant


def what(change: Change) -> str:
    """For programs: an activity by its name, and a pattern as it is typed."""
    match change.kind:
        case "activity":
            return change.events[0][0]
        case "pattern":
            return write(change.events)
        case "delay":
            return " → ".join(" + ".join(label) for label in change.events) or "end to end"
    return change.caption


def sentence(comparison: Comparison, change: Change) -> str:
    before, after = change.values
    if change.kind == "delay":
        ends = " to ".join(map(name_of, change.events)) or "end to end"
        was, now = (
            duration(each, comparison.is_seconds) if each else "0" for each in change.values
        )
        verb = "longer" if after > before else "shorter"
        subject = f"that {ends} takes" if len(change.events) == 1 else f"from {ends}"
        return f"The time {subject} is {verb}: the median was {was}, and is {now}"
    subject = {
        "activity": in_words(change.events),
        "pattern": f"The order {in_words(change.events)}",
        "pathway": f"The pathway “{visible(change.caption)}”",
    }[change.kind]
    was, now = (
        f"{percent(share)} of the cases ({count:,})"
        for share, count in zip(change.values, change.cases, strict=True)
    )
    if not before:
        return f"{subject} is new: in {now}"
    if not after:
        return f"{subject} is gone: it was in {was}"
    verb = "rose" if after > before else "fell"
    return f"{subject} {verb} from {was} to {percent(after)} ({change.cases[1]:,})"


def heading(comparison: Comparison) -> str:
    n_before, n_after = comparison.totals
    sizes = f"{counted(n_before, 'case')} before and {n_after:,} after"
    if comparison.n_added:
        sizes += f", of which {comparison.n_added:,} are new or changed"
    verdict = "The largest changes:" if comparison.changes else "Nothing changed significantly."
    return f"{sizes}. {verdict}"


def draw_changes(comparison: Comparison, count: int) -> str:
    changes, lines = comparison.changes, [heading(comparison)]
    for number, change in enumerate(changes[:count], 1):
        lines.append(f"  {number}. {sentence(comparison, change)} ({chance(change.p_value)}).")
    if changes[count:]:
        lines.append(f"  And {counted(len(changes) - count, 'smaller change')}.")
    return "\n".join([*lines, *new_activities(comparison, count)])


def new_activities(comparison: Comparison, count: int) -> list[str]:
    """A sentence on those that the first `count` changes do not name, if there are any."""
    changes = comparison.changes
    hidden = {
        c.events[0][0]: c.cases[1]
        for c in changes[count:]
        if c.kind == "activity" and not c.cases[0]
    }
    if new := hidden | dict(comparison.rare):
        listed = (f"{visible(name)} ({counted(new[name], 'case')})" for name in islice(new, NAMED))
        more = f" and {len(new) - NAMED:,} more" if len(new) > NAMED else ""
        return [f"{'Other' if changes else 'Rare'} new activities: {', '.join(listed)}{more}."]
    return []
