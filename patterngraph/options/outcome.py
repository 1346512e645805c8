"""Which outcome is to be explained, and by how many findings."""

from dataclasses import dataclass
from typing import Any, Self

from patterngraph.errors import InputError
from patterngraph.options.declaring import Options, Values, option
from patterngraph.options.shaping import CASE_OPTIONS
from patterngraph.options.values import ITEM, count, number

USUAL_OVERLAP = 0.5
MOST_CLASSES = 50


def _expression(given: Any, flag: str) -> str:
    if not (isinstance(given, str) and given.strip()):
        raise InputError(f"{flag} takes a column or an SQL condition, such as 'duration > 86400'.")
    return given.strip()


@dataclass(frozen=True)
class OutcomeOptions(Options):
    reaches: str | None = option(
        ITEM._replace(metavar="ACTIVITY"), "Why some cases get to it, by what came before."
    )
    by: str | None = option(
        Values(str, "EXPR", _expression), "A condition, or a column, that gives each case's class."
    )
    top: int = option(count(most=100), "The most findings for each class.", 5)
    max_overlap: float = option(
        number(0, 1, metavar="SHARE"),
        "The highest Jaccard index of two findings' cases.",
        USUAL_OVERLAP,
    )

    def checked(self) -> Self:
        if self.reaches and self.by:
            raise one_outcome()
        return self


def one_outcome() -> InputError:
    return InputError("Name the outcome with one of --reaches, --by and --label.")


OUTCOME_OPTIONS = {"between": CASE_OPTIONS["between"]} | OutcomeOptions.declared()
