"""What to tell a caller whose search is over its budget. All that is offered has been tried."""

from contextlib import suppress
from dataclasses import replace

from patterngraph.errors import BudgetError
from patterngraph.mining.filters import Filters
from patterngraph.mining.gaps import spaced
from patterngraph.mining.patterns import find
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.mining.support import TooLow, descend
from patterngraph.options.constraints import GapOptions
from patterngraph.options.kinds import NOUNS
from patterngraph.progress import Watcher, counted, stage, watching
from patterngraph.sequences.database import Database
from patterngraph.sequences.overlaps import Sequences

OFFERED = 20_000  # the most patterns of an offer, so that it is quick to try and to store
LENGTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32)


def advise(
    database: Database, sequences: Sequences, refused: int, searches: list[SearchOptions]
) -> str:
    """For a job that makes these searches of `sequences`, and passed its budget at `refused`."""
    limit = searches[0].limit
    modest = [replace(each, limit=min(limit, OFFERED), with_extents=False) for each in searches]

    def attempt(support: int) -> int | TooLow:
        counts = [_count(sequences, support, each) for each in modest]
        return TooLow(support) if counts[0] is None or None in counts else counts[0]

    with stage("Looking for what would fit"), watching(Watcher()):
        if fits := list(descend(attempt, database.total_weight, refused=refused, tolerance=0.1)):
            support, count = fits[-1]
            found = counted(count, NOUNS[searches[0].kind])
            return f"--min-support {support} would fit, with {found}."
        offers = _other_options(database, refused, replace(modest[0], reach=None), limit)
    advice = "--window cuts long sequences into short ones."
    if offers:
        return f"No higher support would help, but this would fit: {', or '.join(offers)}. {advice}"
    return advice


def _count(sequences: Sequences, min_support: int, options: SearchOptions) -> int | None:
    with suppress(BudgetError):
        return len(find(sequences, min_support, options))
    return None


def _other_options(
    database: Database, min_support: int, options: SearchOptions, limit: int
) -> list[str]:
    offers = []
    for length in LENGTHS:
        short = replace(options, kind="frequent", filters=Filters(max_length=length))
        if (found := _count(database.sequences, min_support, short)) is None:
            break
        offers = [f"--kind=frequent --max-length {length} ({counted(found, 'pattern')})"]
    runs, reach = spaced(database, GapOptions(max_gap=1))
    adjacent = replace(
        options, kind="closed", filters=Filters(), reach=reach, limit=min(limit, 10 * OFFERED)
    )
    if (found := _count(runs, min_support, adjacent)) is not None:
        offers.append(f"--kind=closed --contiguous ({counted(found, 'pattern')})")
    return offers
