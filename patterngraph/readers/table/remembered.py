"""The columns of a table that is read as a dataset was."""

from collections.abc import Sequence

from patterngraph.errors import InputError
from patterngraph.options.declaring import flag
from patterngraph.options.reading import NO_COLUMN, OPTION_OF_ROLE, ReadOptions, Role
from patterngraph.readers.table.columns import candidates, entity_of, listing, plain
from patterngraph.sequences.conventions import contradiction


def names_for(role: Role, header: Sequence[str], options: ReadOptions) -> Sequence[str]:
    """The names to look for: the dataset's if the table has them, or else those given, if any."""
    used, given = options.dataset.columns(role), options.columns(role)
    if not used:
        return given
    how = f"with {_as_options(role, used)}"
    is_present = all(name == NO_COLUMN or candidates(header, role, name) for name in used)
    if is_present and (not given or _found(header, role, given) == _found(header, role, used)):
        return used
    if given and (is_present or (role in ("case", "activity") and len(given) != len(used))):
        raise contradiction(how, _as_options(role, given))
    if given or role in ("label", "lifecycle", "start") or not _must_ask(role, header, options):
        return given
    raise InputError(
        f"The dataset was read {how}, and this table has no such column. If it has another name "
        f"here, give that with {flag(OPTION_OF_ROLE[role])}. The columns are {listing(header)}."
    )


def _must_ask(role: Role, header: Sequence[str], options: ReadOptions) -> bool:
    """One usual name may stand for another, but a user is no session, and a page is no item."""
    if role in options.dataset.overridden:
        return True
    names = [*options.dataset.columns(role), *(header[c] for c in candidates(header, role, None))]
    return len(set(filter(None, map(entity_of, names)))) > 1


def _found(header: Sequence[str], role: Role, names: Sequence[str]) -> set[object]:
    return {tuple(candidates(header, role, name)) or plain(name) for name in names}


def _as_options(role: Role, names: Sequence[str]) -> str:
    return " ".join(f"{flag(OPTION_OF_ROLE[role])} {name!r}" for name in names)
