"""Every error that patterngraph raises on purpose. Each message says what to do next.

Messages name options as the command line does, with `=` before a value that is a word. `worded`
turns them into what the caller typed.
"""

import re

_QUOTED = r""" '(?:[^'\\]|\\.)*' | "[^"]*" """  # as repr writes it
_OPTION = re.compile(
    rf"""(?<![^\s(]) (?: {_QUOTED}  # a user's own text stays as it is
    | --(?P<name>[a-z]+(?:-[a-z]+)*)
      (?: [= ](?P<literal>\d+\b(?!\.\d)|{_QUOTED}) | =(?P<word>\S*\w) )? )""",
    re.VERBOSE,
)
is_command_line = False  # the command sets it


def worded(message: str) -> str:
    """
    >>> worded("--max-gap must be 1 or more. Give --kind=closed or --min-support 40, not '--top'.")
    "`max_gap` must be 1 or more. Give `kind='closed'` or `min_support=40`, not '--top'."
    """
    return _OPTION.sub(_word_option, message)


def _word_option(found: re.Match[str]) -> str:
    name, literal, word = found.group("name", "literal", "word")
    if name is None:
        return found[0]
    if is_command_line:
        return f"--{name} {literal or word or ''}".rstrip()
    value = literal or (word and repr(word))
    return f"`{name.replace('-', '_')}{f'={value}' if value else ''}`"


class PatternGraphError(Exception):
    """The base of all the errors below."""

    def __str__(self) -> str:
        return worded(super().__str__())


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
