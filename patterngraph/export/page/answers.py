"""All that a page is made of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from patterngraph.analysis.changes.results import Comparison
from patterngraph.analysis.figures import Division
from patterngraph.analysis.findings.results import Question, Subgroup
from patterngraph.compiled import Array
from patterngraph.pipeline.result import OrdersResult
from patterngraph.tables import Row


class Explained(NamedTuple):
    question: Question
    codes: Array  # by case: the index of its class among the question's, or -1
    findings: Sequence[tuple[Subgroup, Array]]  # each with whether a case is one of its own


class Answers(NamedTuple):
    """A run from another miner's results has no events, and so only a name and a result."""

    name: str
    result: OrdersResult
    division: Division | None = None
    deviations: Callable[[Array], Sequence[Row | None]] = lambda _: ()  # of the cases given
    explained: Explained | None = None
    comparison: Comparison | None = None
