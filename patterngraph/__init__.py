"""A pattern repository on Neo4j: closed sequences, their lattice and their partial orders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from patterngraph.api.cases import Cases
    from patterngraph.api.concepts import Concept, Concepts, Pattern
    from patterngraph.api.functions import cases, fit, generate, mine, mine_to_file, pathways, read
    from patterngraph.api.hmm_model import Model
    from patterngraph.api.matches import Match, Matches
    from patterngraph.api.partial_order import Explanation, PartialOrder
    from patterngraph.api.pathways import Pathway, Pathways
    from patterngraph.api.repository import Repository
    from patterngraph.api.rules import Rules
    from patterngraph.api.run import Run
    from patterngraph.features import PatternVectorizer as PatternVectorizer
    from patterngraph.options.query import Query
    from patterngraph.sequences.predicates import Predicate
    from patterngraph.tables import Table

__all__ = [
    "BudgetError",
    "Cases",
    "Concept",
    "Concepts",
    "ConflictError",
    "DataWarning",
    "Explanation",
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
    "fit",
    "generate",
    "mine",
    "mine_to_file",
    "pathways",
    "read",
]

# Numba and the driver take a while to import, so each name waits until it is used.
_MODULES = {
    **dict.fromkeys(
        ("fit", "generate", "mine", "mine_to_file", "pathways", "read"), "api.functions"
    ),
    **dict.fromkeys(("Concept", "Concepts", "Pattern"), "api.concepts"),
    **dict.fromkeys(("Match", "Matches"), "api.matches"),
    **dict.fromkeys(("Explanation", "PartialOrder"), "api.partial_order"),
    **dict.fromkeys(("Pathway", "Pathways"), "api.pathways"),
    "PatternVectorizer": "features",  # not in `__all__`, as it needs an extra
    "cases": "api.functions",
    "Cases": "api.cases",
    "Model": "api.hmm_model",
    "Predicate": "sequences.predicates",
    "Query": "options.query",
    "Rules": "api.rules",
    "Run": "api.run",
    "Repository": "api.repository",
    "Table": "tables",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'patterngraph' has no attribute {name!r}")
        return getattr(import_module(f"patterngraph.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
