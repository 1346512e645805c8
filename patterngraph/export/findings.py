"""Findings as sentences, and as pictures."""

from collections.abc import Sequence
from itertools import pairwise

from patterngraph.analysis.findings.results import Condition, Question, Subgroup
from patterngraph.export.pathways.words import name_of, percent
from patterngraph.export.svg import GREY, LINE, MARGIN, RED, Figure, Marks, figure, sheet
from patterngraph.progress import counted
from patterngraph.sequences.notation import Events, visible

BY_CHANCE = 2  # findings that are shown of a class that has no significant one
BLUE = "#2f6fb0"  # for the classes after the first
BAR = 200  # pixels, for all of the cases


def in_words(pattern: Events) -> str:
    """
    >>> in_words((("a",), ("b", "c"))), in_words((("a",), ("b",), ("a",))), in_words((("a",),) * 3)
    ('a before b + c', 'a → b → a', 'a 3 or more times')
    """
    names = [*map(name_of, pattern)]
    if len(names) > 1 and len({*names}) == 1:
        return f"{names[0]} {len(names)} or more times"
    return (" before " if len(names) == 2 else " → ").join(names)


def chance(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def sentence(question: Question, subgroup: Subgroup) -> str:
    rate, otherwise = question.rates(subgroup)
    counts = f"{subgroup.class_supports[subgroup.label]:,} of {subgroup.support:,}"
    return (
        f"{description(subgroup)}: {percent(rate)} {question.phrases[subgroup.label]} "
        f"({counts}), against {percent(otherwise)} otherwise"
    )


def draw_findings(question: Question, subgroups: Sequence[Subgroup], labels: Sequence[str]) -> str:
    paragraphs = []
    for label in labels:
        lines, shown = [_heading(question, label)], _shown(subgroups, label)
        if not any(each.is_significant for each in shown):
            lines.append(f"  {_verdict(shown)}")
        for number, each in enumerate(shown, 1):
            lines.append(f"  {number}. {sentence(question, each)} ({chance(each.p_value)}).")
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def picture_of_findings(
    question: Question, subgroups: Sequence[Subgroup], labels: Sequence[str]
) -> str:
    shown = [each for label in labels for each in _shown(subgroups, label)]
    remarks = [_heading(question, label) for label in labels]
    remarks.append(
        "The cases of a finding have its solid steps in that order, and not its dashed ones."
    )
    return sheet([_figure(question, each) for each in shown], remarks)


def picture_of_finding(question: Question, subgroup: Subgroup) -> str:
    return sheet([_figure(question, subgroup)])


def _shown(subgroups: Sequence[Subgroup], label: str) -> list[Subgroup]:
    own = [each for each in subgroups if each.label == label]
    return [each for each in own if each.is_significant] or own[:BY_CHANCE]


def _heading(question: Question, label: str) -> str:
    size, total = question.classes[label], question.n_cases
    return (
        f"{size:,} of {counted(total, 'case')} ({percent(size / total)}) {question.phrases[label]}."
    )


def _verdict(shown: Sequence[Subgroup]) -> str:
    best = " Chance alone could give as much as the best that was found:" if shown else ""
    return f"Nothing significant sets them apart.{best}"


def description(subgroup: Subgroup) -> str:
    words = {"has": "with", "lacks": "without"}
    tests = [_test(each) for each in subgroup.conditions if not each.pattern]
    parts = [f"{words[c.kind]} {in_words(c.pattern)}" for c in subgroup.conditions if c.pattern]
    text = "; ".join([*parts, f"where {' and '.join(tests)}"] if tests else parts)
    return text[0].upper() + text[1:]


def _test(condition: Condition) -> str:
    name, operator, value = visible(condition.column), condition.operator, condition.value
    if value is None:
        return f"{name} is {'empty' if operator == 'IS NULL' else 'filled in'}"
    text = str(value).lower() if isinstance(value, bool) else visible(str(value))
    verb = {"=": "is", ">=": "is at least", "<": "is below"}[operator]
    return f"{name} {verb} {text}"


def _figure(question: Question, subgroup: Subgroup) -> Figure:
    labels, edges = list[Sequence[str]](), list[tuple[int, int]]()
    dashed, small_print = list[int](), {}
    for condition in subgroup.conditions:
        own = range(len(labels), len(labels) + max(1, len(condition.pattern)))
        labels += condition.pattern or [(_test(condition),)]
        edges += pairwise(own)
        if condition.kind == "lacks":
            dashed += own
            small_print[own[0]] = "never" if len(own) == 1 else "never in this order"
    doubt = "" if subgroup.is_significant else " It is not significant."
    heading = [description(subgroup), f"Share that {question.phrases[subgroup.label]}.{doubt}"]
    drawn = figure(labels, edges, marks=Marks(heading, small_print, dashed))

    sizes = subgroup.support, question.n_cases - subgroup.support
    rows = zip(
        question.rates(subgroup),
        sizes,
        ("of these", "of the other"),
        (RED if subgroup.label == next(iter(question.classes)) else BLUE, GREY),
        strict=True,
    )
    shapes, top = [drawn.shapes], drawn.height + MARGIN
    for rate, size, words, colour in rows:
        bar = f'<rect x="{MARGIN}" y="{top}" height="12"'
        shapes.append(
            f'{bar} width="{BAR}" fill="#e8ebee"/>{bar} width="{BAR * rate:.1f}" fill="{colour}"/>'
            f'<text x="{BAR + 2 * MARGIN}" y="{top + 11}" text-anchor="start">'
            f"{percent(rate).replace('<', '&lt;')} {words} {size:,}</text>"
        )
        top += LINE
    return Figure("".join(shapes), max(drawn.width, BAR + 190), top)
