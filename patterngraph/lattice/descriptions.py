"""The predicates of each description, in the order of their steps.

GALACTIC defines a description by what it gives for a set of sequences.
Here it is all that it can give for a frequent set, of which each set takes the most specific.
"""

from dataclasses import replace

from patterngraph.constraints import Gaps
from patterngraph.exploration import Exploration
from patterngraph.mining.finding import closed_sequences, find
from patterngraph.mining.gaps import spaced
from patterngraph.mining.prefixes import closed_prefixes
from patterngraph.mining.sieve import Sieve
from patterngraph.mining.team import Request
from patterngraph.predicates import AT_START
from patterngraph.sequences.database import Database
from patterngraph.sequences.places import Placed


def family_of(database: Database, plan: Exploration, min_support: int, request: Request) -> Placed:
    if not isinstance(plan.description, str):
        given = [*dict.fromkeys(plan.description.predicates(database, min_support))]
        family = Placed.of(given, database.code_of)
        return family.take(family.order())
    if plan.description == "pcs":
        return Placed.alike(closed_prefixes(database.steps, min_support, request), AT_START)
    if plan.k:
        exactly = replace(request, kind="frequent", sieve=Sieve(plan.k, plan.k))
        return Placed.alike(find(database.steps, min_support, exactly).steps)
    if plan.within:
        windows, reach = spaced(database, Gaps(max_span=plan.within - 1))
        found = find(windows, min_support, replace(request, reach=reach))
        return Placed.alike(found.steps, plan.within)
    return Placed.alike(closed_sequences(database, min_support, request).steps)
