"""What a report is to hold."""

from dataclasses import dataclass
from typing import Any

from patterngraph.options.declaring import Options, Values, option
from patterngraph.options.outcome import OUTCOME_OPTIONS
from patterngraph.options.values import FLAG, count

_SOURCE = Values(str, "FILE|DATASET|RUN", lambda given, _: given)


@dataclass(frozen=True)
class ReportOptions(Options):
    with_cases: bool = option(FLAG, "Put case ids and attribute values into the page.", False)
    before: Any = option(_SOURCE, "Earlier cases, to show what has changed since.")
    max_concepts: int = option(count(least=0), "Of more diagrams, the most frequent.", 10_000)


REPORT_OPTIONS = ReportOptions.declared() | {n: OUTCOME_OPTIONS[n] for n in ("reaches", "by")}
