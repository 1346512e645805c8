"""Every error that patterngraph raises on purpose. Each message says what to do next."""


class PatternGraphError(Exception):
    """The base of all the errors below."""


class InputError(PatternGraphError, ValueError):
    """A file, a sequence or an option cannot be used as given."""


class BudgetError(PatternGraphError):
    """A search found more than it was allowed to keep."""


class NotFoundError(PatternGraphError, LookupError):
    """No dataset, run, concept or query has the given name."""


class ConflictError(PatternGraphError):
    """Going on would overwrite or remove stored data that the caller did not name."""


class ServerError(PatternGraphError):
    """Neo4j could not be started, reached or used."""


class DataWarning(UserWarning):
    """The result stands, but rows were left out, something was guessed, or nothing was found."""
