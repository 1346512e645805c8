"""The predicates of each description, in the order of their steps.

GALACTIC defines a description by what it gives for a set of sequences.
Here it is all that it can give for a frequent set, of which each set takes the most specific.
"""

from dataclasses import replace

from patterngraph.mining.filters import Filters
from patterngraph.mining.gaps import spaced
from patterngraph.mining.patterns import closed_sequences, find
from patterngraph.mining.prefixes import closed_prefixes
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.options.constraints import GapOptions
from patterngraph.options.lattice import LatticeOptions
from patterngraph.sequences.database import Database
from patterngraph.sequences.placements import Placed
from patterngraph.sequences.predicates import AT_START


def predicates_of(
    database: Database, plan: LatticeOptions, min_support: int, options: SearchOptions
) -> Placed:
    if not isinstance(plan.description, str):
        given = [*dict.fromkeys(plan.description.predicates(database, min_support))]
        predicates = Placed.of(given, database.code_of)
        return predicates.take(predicates.order())
    if plan.description == "pcs":
        return Placed.uniform(closed_prefixes(database.steps, min_support, options), AT_START)
    if plan.k:
        exactly = replace(options, kind="frequent", filters=Filters(plan.k, plan.k))
        return Placed.uniform(find(database.sequences, min_support, exactly).steps)
    if plan.within:
        windows, reach = spaced(database, GapOptions(max_span=plan.within - 1))
        found = find(windows, min_support, replace(options, reach=reach))
        return Placed.uniform(found.steps, plan.within)
    return Placed.uniform(closed_sequences(database, min_support, options).steps)
