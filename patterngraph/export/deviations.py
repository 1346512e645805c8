"""Deviations for a terminal."""

from collections.abc import Sequence

from patterngraph.analysis.deviations.results import Wait
from patterngraph.export.pathways.words import name_of, percent
from patterngraph.export.svg import duration
from patterngraph.progress import counted
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import overlaps_of, visible
from patterngraph.tables import Row


def slow_sentence(wait: Wait, is_seconds: bool) -> str:
    took = duration(wait.took, is_seconds)
    usual = f"at most {duration(wait.usual, is_seconds)}" if wait.usual else "no time"
    how = f"took {took}" if wait.earlier is None else f"came {took} after {visible(wait.earlier)}"
    return f"{visible(wait.later)} {how}; 19 in 20 take {usual}."


def draw_deviations(
    odd: Sequence[Row], slow: Sequence[Row], n_cases: int, n_odd: int, n_slow: int, n_running: int
) -> str:
    share = percent(n_odd / max(n_cases, 1))
    verb = "deviates" if n_odd == 1 else "deviate"
    lines = [f"{n_odd:,} of {counted(n_cases, 'case')} ({share}) {verb} from the usual order."]
    if n_running:
        lines[0] += f" {n_running:,} may still be running."
    width = max((len(visible(row["sequence"])) for row in [*odd, *slow]), default=0)
    lines += (f"  {visible(r['sequence']):<{width}}  {r['score']:.2f}  {_reason(r)}" for r in odd)
    if slow:
        lines.append(f"\nA step took far longer than usual in {counted(n_slow, 'case')}.")
        lines += (f"  {visible(row['sequence']):<{width}}  {row['slow']}" for row in slow)
    return "\n".join(lines)


def draw_case(row: Row, database: Database, position: int, wait: Wait | None) -> str:
    verdict = "deviates" if row["deviates"] else "does not deviate"
    state = " It may still be running." if row["running"] else ""
    lines = [f"{visible(row['sequence'])} {verdict}, with a score of {row['score']:.2f}.{state}"]
    lines += [_reason(row)] * row["deviates"] + [row["slow"]] * bool(wait)
    kind, at = (row["kind"], row["at"]) if row["deviates"] else (None, None)
    events = database[position]
    overlaps = [*overlaps_of(events), 0]
    for number, event in enumerate([*events, ()], 1):
        if (kind, at) == ("missing", number):
            lines.append(f"       ({visible(row['item'])})  ◂ missing")
        marks = [kind] * (at == number and kind != "missing")
        marks += ["slow"] * bool(wait and wait.at == number)
        if event:
            text = f"{number:>5}  {name_of(event)}{_overlapped(number, overlaps[number - 1])}"
            lines.append(text + "".join(f"  ◂ {mark}" for mark in marks))
    return "\n".join(lines)


def _overlapped(number: int, overlap: int) -> str:
    events = f"{number - overlap} to {number - 1}" if overlap > 1 else number - 1
    return f"  (overlaps {events})" if overlap else ""


def _reason(row: Row) -> str:
    return str(row["reason"] or "No one step accounts for it.")
