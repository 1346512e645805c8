"""Cases in classes, with all that a finding may be made of."""

from collections.abc import Sequence
from typing import NamedTuple

from patterngraph.analysis.findings.attributes import Attribute
from patterngraph.analysis.findings.results import Question
from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.overlaps import Sequences


class Outcome(NamedTuple):
    question: Question
    database: Database
    codes: Array  # by case: the index of its class among the question's
    attributes: Sequence[Attribute]
    # The same cases, cut so that no class has had longer. A finding must hold for these as well.
    cut: Sequences | None = None
