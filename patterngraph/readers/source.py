"""From whatever the caller has to a database: read, labelled, cut and within the limits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from typing import IO, Any

from patterngraph.errors import InputError
from patterngraph.options.paths import is_path, lists_files
from patterngraph.options.query import Query
from patterngraph.options.reading import FOR_ANYTHING, FOR_ATTRIBUTES, FOR_TABLES, ReadOptions
from patterngraph.progress import note, stage
from patterngraph.readers.files import read_files
from patterngraph.readers.formats.closed import read_closed
from patterngraph.readers.formats.lists import read_lists
from patterngraph.readers.labels import by_position, labelled
from patterngraph.readers.rereading import with_rereading
from patterngraph.readers.streams import described
from patterngraph.resources.forking import needs_deputy, with_polars
from patterngraph.sequences.completion import by_completion
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.cutting import cut
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import within_limits
from patterngraph.sequences.notation import SequenceLike
lazy from patterngraph.readers.formats.frames import read_frame, read_pages

Frame = Any  # of pandas or Polars, neither of which is imported to name it
Files = str | PathLike[str] | IO[Any] | Sequence[str | PathLike[str]]
Source = Files | Query | Iterable[SequenceLike] | Mapping[str, SequenceLike] | Frame | Database


def read(source: Source, options: ReadOptions | None = None) -> Database:
    """
    >>> print(read(["a (b c)", ["a", "c"]]))
    2 sequences, 3 items, 4 itemsets
    """
    options = options or ReadOptions()
    options = replace(options, label=by_position(options.label, source))
    if isinstance(source, Query):
        return _read_query(source, options)
    if _is_stream(source):
        options = replace(options, needs_attributes=True)
    elif isinstance(source, Iterator):
        source = list(source)
    database = _read(source, options)
    is_table = database.conventions.activity_columns or database.conventions.sequence_columns
    if options.reads_attributes or isinstance(source, Database) or not is_table:
        return database
    return with_rereading(database, _read, source, options)


def _read(source: Source, options: ReadOptions) -> Database:
    is_frame = hasattr(type(source), "columns")
    if is_frame or not _is_file(source):
        with _blaming(""):
            return _finished(_read_object(source, options, is_frame), options)
    whole, short = described(source)
    with _blaming(f"{whole}: "), stage(f"Reading {short}"):
        database = _finished(read_files(source, options), options)
    note(f"Read {database} from {short}.")
    return database


def _read_query(query: Query, options: ReadOptions) -> Database:
    """It returns only the columns that its writer chose, so all attributes among them are kept."""

    assert query.fetch
    options.refuse("a query", but=FOR_TABLES + FOR_ANYTHING)
    options = replace(options, all_attributes=options.all_attributes or not options.attribute)
    pages = list(query.fetch(query)) if needs_deputy() else query.fetch(query)
    with _blaming("The query: "):
        database = _finished(with_polars(read_pages, pages, options), options)
    note(f"Read {database} from the query.")
    return database


def read_patterns(source: Source, options: ReadOptions) -> Database:
    """A file of closed sequences, as `known_patterns`."""
    if not _is_file(source) or lists_files(source):
        raise InputError("--from-closed takes a file.")
    options.refuse("--from-closed", but=("encoding", "label"))
    whole, short = described(source)
    with _blaming(f"{whole}: "), stage(f"Reading {short}"):
        return _finished(read_closed(source, options), options)


def _is_stream(source: Any) -> bool:
    return hasattr(source, "read") and not hasattr(type(source), "columns")


def _is_file(source: Any) -> bool:
    return is_path(source) or lists_files(source) or hasattr(source, "read")


@contextmanager
def _blaming(prefix: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{prefix}{error}") from None
    except RecursionError:
        raise InputError(f"{prefix}The data is nested too deeply.") from None
    except MemoryError:
        raise InputError(f"{prefix}There is not enough memory to read it.") from None


def _read_object(source: Any, options: ReadOptions, is_frame: bool) -> Database:
    if not (is_frame or isinstance(source, Database | Mapping)):
        if isinstance(source, bytes) or not isinstance(source, Iterable):
            kind = type(source).__name__
            raise InputError(f"Give a file, a list of sequences or a data frame, not {kind}.")
        source = list(source)
        is_frame = bool(source) and isinstance(source[0], Mapping)
    if is_frame:
        options.refuse("a data frame", but=FOR_TABLES + FOR_ANYTHING)
        return with_polars(read_frame, source, options)
    if not isinstance(source, Database):
        options.refuse("sequences that are already read", but=FOR_ANYTHING)
        return read_lists(source)
    options.refuse("sequences that are already read", but=FOR_ANYTHING + FOR_ATTRIBUTES)
    database = _asking_for_attributes(source, options)
    return database if options.label is None else labelled(database, options.label)


def _asking_for_attributes(database: Database, options: ReadOptions) -> Database:
    """Some of those at hand become attributes that are stored."""
    asked = [*options.stored_attributes, *options.attribute]
    if not (asked or options.all_attributes):
        return database
    known = database.all_attributes
    if unknown := [name for name in options.attribute if name not in known]:
        names = ", ".join(map(repr, known)) or "none"
        raise InputError(f"--attribute {unknown[0]!r} is not among the cases' attributes: {names}.")
    chosen = {name: known[name] for name in known if options.all_attributes or name in asked}
    return replace(database, attributes={**database.attributes, **chosen})


def _finished(database: Database, options: ReadOptions) -> Database:
    if options.label is not None and database.labels is None:
        database = labelled(database, options.label)
    if options.dataset.by_completion and options.is_matched:
        database = by_completion(database)
    if options.conventions().cutting or _takes_cutting(database, options.dataset):
        database = cut(database, options.cutting())
    return within_limits(database)


def _takes_cutting(database: Database, dataset: Conventions) -> bool:
    """Sequences that are already cut, or lack the times for it, are taken as they are."""
    if database.conventions.cutting or database.conventions.is_windowed:
        return False
    return bool(dataset.window) or database.times is not None or not database.names
