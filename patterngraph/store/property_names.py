"""The names of the properties of a `Sequence`."""

from collections.abc import Collection

lazy from patterngraph.sequences.case_table import COLUMNS, free_names

# The properties of a `Sequence` in which some activity has a start.
OF_INTERVALS = ["start_counts", "end_counts", "begin_times", "overlap_counts"]


def attribute_properties(names: Collection[str]) -> dict[str, str]:
    """The property of `Sequence` that each attribute is."""
    return free_names(
        names, ["key", "id", "name", "items", "starts", "times", *OF_INTERVALS, *COLUMNS]
    )
