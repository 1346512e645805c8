"""A pattern repository on Neo4j: closed sequences, their lattice and their partial orders."""

from patterngraph.errors import (
    BudgetError,
    ConflictError,
    DataWarning,
    InputError,
    NotFoundError,
    PatternGraphError,
    ServerError,
)
from patterngraph.resources.release import __version__ as __version__

# Numba and the driver take a while to import, so each of these waits until it is used.
lazy from patterngraph.api.cases import Cases
lazy from patterngraph.api.changes import Changes
lazy from patterngraph.api.concepts import Concept, Concepts, Pattern
lazy from patterngraph.api.deviations import Deviation, Deviations
lazy from patterngraph.api.findings import Finding, Findings
lazy from patterngraph.api.functions import (
    cases,
    compare,
    deviations,
    fit,
    generate,
    mine,
    mine_to_file,
    pathways,
    read,
    report,
    why,
)
lazy from patterngraph.api.hmm_model import Model
lazy from patterngraph.api.matches import Match, Matches
lazy from patterngraph.api.partial_order import Explanation, PartialOrder
lazy from patterngraph.api.pathways import Pathway, Pathways
lazy from patterngraph.api.repository import Repository
lazy from patterngraph.api.rules import Rules
lazy from patterngraph.api.run import Run
lazy from patterngraph.features import PatternVectorizer as PatternVectorizer
lazy from patterngraph.options.query import Query
lazy from patterngraph.sequences.predicates import Predicate
lazy from patterngraph.tables import Table

__all__ = [
    "BudgetError",
    "Cases",
    "Changes",
    "Concept",
    "Concepts",
    "ConflictError",
    "DataWarning",
    "Deviation",
    "Deviations",
    "Explanation",
    "Finding",
    "Findings",
    "InputError",
    "Match",
    "Matches",
    "Model",
    "NotFoundError",
    "PartialOrder",
    "Pathway",
    "Pathways",
    "Pattern",
    "PatternGraphError",
    "Predicate",
    "Query",
    "Repository",
    "Rules",
    "Run",
    "ServerError",
    "Table",
    "cases",
    "compare",
    "deviations",
    "fit",
    "generate",
    "mine",
    "mine_to_file",
    "pathways",
    "read",
    "report",
    "why",
]


def __dir__() -> list[str]:
    return __all__  # without PatternVectorizer, which needs an extra
