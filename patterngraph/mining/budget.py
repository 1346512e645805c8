"""What a search may spend, and how it says that it needs more."""

from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError
from patterngraph.progress import gigabytes
from patterngraph.resources.memory import memory_for_results

LEAST_MEMORY = 2 << 30  # bytes that a search may take beyond its input, however low its limit
MEMORY_PER_PATTERN = 1 << 10
FILTERED_PER_PATTERN = 20  # patterns that filters may look at, for each that the limit allows
CANDIDATES_PER_PATTERN = 1_000_000


class OverBudgetError(BudgetError):
    """`supports` are those of the patterns found before the search gave up."""

    def __init__(self, min_support: int, excess: str, supports: Array) -> None:
        self.refusal = f"At support {min_support:,}, {excess}."
        super().__init__(f"{self.refusal} Raise --min-support.")
        self.min_support, self._excess, self.supports = min_support, excess, supports

    def __reduce__(self) -> tuple[Any, ...]:
        """A Dask worker may raise it."""
        return OverBudgetError, (self.min_support, self._excess, self.supports)


class Spending(NamedTuple):
    patterns: float
    filtered: float  # patterns that the filters looked at
    memory: float
    candidates: float = 0  # only ever estimated: so many would take days to count


class Budget:
    def __init__(self, limit: int, noun: str) -> None:
        scale = max(limit, 100_000)
        # Results are copied once when they are put together, and a stack when it is doubled.
        memory = min(max(LEAST_MEMORY, MEMORY_PER_PATTERN * limit), memory_for_results() // 3)
        most = Spending(limit, FILTERED_PER_PATTERN * scale, memory, CANDIDATES_PER_PATTERN * scale)
        self._most = np.array(most, float)
        self.excesses = (
            f"there are more than {limit:,} {noun}s, the limit of --max-patterns",
            f"there are more than {most.filtered:,} {noun}s to filter",
            f"the search needs more than {gigabytes(memory)} of memory",
            f"the search has more than {most.candidates:,} candidates to try",
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Budget) and self.excesses == other.excesses

    def shares(self, spending: Spending) -> Array:
        return np.asarray(spending / self._most)

    def excess(self, are_passed: Array) -> str | None:
        """The first of the limits that is passed, in words."""
        return self.excesses[int(are_passed.argmax())] if are_passed.any() else None
