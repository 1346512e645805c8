"""What to tell a caller whose search is over its budget. All that is offered has been tried."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from patterngraph.errors import BudgetError
from patterngraph.mining.filters import Filters
from patterngraph.mining.finding import find
from patterngraph.mining.gaps import spaced
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.options.constraints import GapOptions
from patterngraph.options.kinds import NOUNS
from patterngraph.progress import Watcher, counted, stage, watching
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database

OFFERED = 20_000  # the most patterns of an offer, so that it is quick to try and to store
LENGTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32)


def advise(
    database: Database, sequences: Ragged, refused: int, searches: list[SearchOptions]
) -> str:
    """For a job that makes these searches of `sequences`, and passed its budget at `refused`."""
    limit = searches[0].limit
    modest = [replace(each, limit=min(limit, OFFERED), with_extents=False) for each in searches]

    def count(min_support: int) -> int | None:
        counts = [_count(sequences, min_support, each) for each in modest]
        return None if None in counts else counts[0]

    with stage("Looking for what would fit"), watching(Watcher()):
        if fit := _lowest(count, refused, len(database)):
            found = counted(fit[1], NOUNS[searches[0].kind])
            return f"--min-support {fit[0]} would fit, with {found}."
        offers = _other_options(database, refused, replace(modest[0], reach=None), limit)
    advice = f"No higher support would help, but this would fit: {', or '.join(offers)}. "
    return advice * bool(offers) + "--window cuts long sequences into short ones."


def _count(sequences: Ragged, min_support: int, request: SearchOptions) -> int | None:
    with suppress(BudgetError):
        return len(find(sequences, min_support, request))
    return None


def _lowest(count: Callable[[int], int | None], low: int, top: int) -> tuple[int, int] | None:
    """A support above `low` that fits and is within a tenth of one that does not, and its count.

    It comes from above, since a search far below the answer takes the longest to give up.
    """
    best, trial = None, top
    while low < trial:
        if (found := count(trial)) is None:
            low = trial
        else:
            best = trial, found
        if best is None or best[0] <= 1.1 * low + 1:
            break
        trial = max(best[0] // 2, int((low * best[0]) ** 0.5), low + 1)
    return best


def _other_options(
    database: Database, min_support: int, request: SearchOptions, limit: int
) -> list[str]:
    offers = []
    for length in LENGTHS:
        short = replace(request, kind="frequent", sieve=Filters(max_length=length))
        if (found := _count(database.steps, min_support, short)) is None:
            break
        offers = [f"--kind frequent --max-length {length} ({counted(found, 'pattern')})"]
    runs, reach = spaced(database, GapOptions(max_gap=1))
    adjacent = replace(
        request, kind="closed", sieve=Filters(), reach=reach, limit=min(limit, 10 * OFFERED)
    )
    if (found := _count(runs, min_support, adjacent)) is not None:
        offers.append(f"--kind closed --contiguous ({counted(found, 'pattern')})")
    return offers
