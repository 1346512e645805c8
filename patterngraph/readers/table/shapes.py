"""From a table of any shape to sequences. Every tabular format ends here."""

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.table.cells import Table
from patterngraph.readers.table.events import read_events
from patterngraph.readers.table.objects import by_object, has_objects
from patterngraph.readers.table.wide import read_wide, sequence_names
from patterngraph.sequences.database import Database


def read_table(table: Table, options: ReadOptions) -> Database:
    if sequence_names(table, options):
        return read_wide(table, options)
    if options.step_separator is not None:
        raise InputError("--step-separator goes with --sequence-column.")
    if has_objects(table):
        table, options = by_object(table, options)
    return read_events(table, options)
