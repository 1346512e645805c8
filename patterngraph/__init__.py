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

if TYPE_CHECKING:
    from patterngraph.api import fit, generate, mine, read
    from patterngraph.concepts import Concept, Concepts, Pattern
    from patterngraph.features import PatternVectorizer as PatternVectorizer
    from patterngraph.matches import Match, Matches
    from patterngraph.model import Model
    from patterngraph.partial_order import Explanation, PartialOrder
    from patterngraph.predicates import Predicate
    from patterngraph.repository import Repository
    from patterngraph.rules import Rules
    from patterngraph.run import Run
    from patterngraph.tables import Table

__version__ = "0.5.0"

__all__ = [
    "BudgetError",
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
    "Pattern",
    "PatternGraphError",
    "Predicate",
    "Repository",
    "Rules",
    "Run",
    "ServerError",
    "Table",
    "fit",
    "generate",
    "mine",
    "read",
]

# Numba and the driver take a while to import, so each name waits until it is used.
_MODULES = {
    **dict.fromkeys(("fit", "generate", "mine", "read"), "api"),
    **dict.fromkeys(("Concept", "Concepts", "Pattern"), "concepts"),
    **dict.fromkeys(("Match", "Matches"), "matches"),
    **dict.fromkeys(("Explanation", "PartialOrder"), "partial_order"),
    "PatternVectorizer": "features",  # not in `__all__`, as it needs an extra
    "Model": "model",
    "Predicate": "predicates",
    "Rules": "rules",
    "Run": "run",
    "Repository": "repository",
    "Table": "tables",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'patterngraph' has no attribute {name!r}")
        return getattr(import_module(f"patterngraph.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
