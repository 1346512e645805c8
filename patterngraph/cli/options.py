"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, get_args

import typer

from patterngraph.readers.options import DateOrder, InputFormat, Lifecycle, Ties


def _reading(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar)


Format = Literal["table", "json", "csv"]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the results.")]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A stored run.")]
ConceptId = Annotated[str, typer.Argument(metavar="ID", help="A concept of the run.")]
SEQUENCE = typer.Option(metavar="TEXT", help="Such as 'A (B C) \"two words\"'.")
DatasetName = Annotated[
    str | None, typer.Option(metavar="DATASET", help="The dataset's name. Default: the file's.")
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Make the file the new version of a dataset that exists.")
]
Append = Annotated[
    bool, typer.Option("--append", help="Add the file's cases and events to a dataset.")
]
WithSequences = Annotated[
    bool | None,
    typer.Option(
        "--with-sequences/--without-sequences",
        help="List the supporting sequences in the file. Default: only for concepts.",
        show_default=False,
    ),
]

_READING = {
    "case": Annotated[
        str | None, _reading("The column of case ids; 'none' for one stream.", "COLUMN")
    ],
    "activity": Annotated[
        list[str] | None, _reading("The column of activities. Several make an itemset.", "COLUMN")
    ],
    "time": Annotated[str | None, _reading("The column of times; 'none' orders by row.", "COLUMN")],
    "date_order": Annotated[DateOrder | None, _reading("The order of day, month and year.")],
    "ties": Annotated[Ties | None, _reading("Events with equal times. Default: one itemset.")],
    "lifecycle": Annotated[Lifecycle | None, _reading("Records that count. Default: complete.")],
    "label": Annotated[
        str | None, _reading("A class for each case: a column, or one a line.", "COLUMN|FILE")
    ],
    "window": Annotated[str | None, _reading("Cut into sliding windows of N events.", "N")],
    "time_window": Annotated[
        str | None, _reading("Cut into sliding windows of a time such as 2h.", "TIME")
    ],
    "window_step": Annotated[str | None, _reading("How far a window slides.", "N|TIME")],
    "idle": Annotated[str | None, _reading("Cut at pauses longer than, say, 30m.", "TIME")],
    "sheet": Annotated[str | None, _reading("Default: the one with events.", "NAME")],
    "encoding": Annotated[str | None, _reading("Such as cp1252. Default: detected.", "NAME")],
    "input_format": Annotated[
        InputFormat | None,
        _reading(
            f"{', '.join(get_args(InputFormat))}. Default: by extension or content.", "FORMAT"
        ),
    ],
}


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the options for reading a file, gathered into its `reading` argument."""

    @wraps(command)
    def gathering(**arguments: Any) -> None:
        reading = {name: arguments.pop(name) for name in _READING}
        command(**arguments, reading=reading)

    own = [each for name, each in signature(command).parameters.items() if name != "reading"]
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _READING.items()
    ]
    gathering.__signature__ = Signature(own + added)  # type: ignore[attr-defined]
    gathering.__annotations__ = {each.name: each.annotation for each in own + added}
    return gathering
