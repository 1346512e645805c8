"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from patterngraph.options.hmm import Architecture, HmmOptions, Start, Training
from patterngraph.options.kinds import MAX_CONCEPTS, MAX_PATTERNS, Kind
from patterngraph.options.lattice import DescriptionName, StrategyName
from patterngraph.options.reading import DateOrder, InputFormat, Lifecycle, Ties
from patterngraph.options.synthetic import SyntheticOptions


def _option(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar)


def min_support(default: str) -> Any:
    return _option(f"A count such as 40, or a share such as 5% or 0.05. Default: {default}.", "N")


Command = Callable[..., None]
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
Again = Annotated[
    bool, typer.Option("--again", help="Append it even if the same was appended before.")
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the file even if it is no earlier result.")
]
Source = Annotated[str, typer.Argument(metavar="FILE|DATASET", help="What to mine.")]
NewRun = Annotated[
    str | None, _option("Replaces the dataset's run of this name. Default: after the job.", "NAME")
]
Out = Annotated[Path | None, _option("Write a file as export does; store nothing.", "FILE")]
Limit = Annotated[int | None, typer.Option(metavar="N", min=0, help="Print only the first rows.")]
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
        str | None, _option("The column of case ids; 'none' for one stream.", "COLUMN")
    ],
    "activity": Annotated[
        list[str] | None, _option("The column of activities. Several make an itemset.", "COLUMN")
    ],
    "time": Annotated[str | None, _option("The column of times; 'none' orders by row.", "COLUMN")],
    "date_order": Annotated[DateOrder | None, _option("The order of day, month and year.")],
    "ties": Annotated[Ties | None, _option("Events with equal times. Default: one itemset.")],
    "lifecycle": Annotated[Lifecycle | None, _option("Records that count. Default: complete.")],
    "label": Annotated[
        str | None, _option("A class for each case: a column, or one a line.", "COLUMN|FILE")
    ],
    "window": Annotated[str | None, _option("Cut into sliding windows of N events.", "N")],
    "time_window": Annotated[
        str | None, _option("Cut into sliding windows of a time such as 2h.", "TIME")
    ],
    "window_step": Annotated[str | None, _option("How far a window slides.", "N|TIME")],
    "idle": Annotated[str | None, _option("Cut at pauses longer than, say, 30m.", "TIME")],
    "sheet": Annotated[str | None, _option("Default: the one with events.", "NAME")],
    "encoding": Annotated[str | None, _option("Such as cp1252. Default: detected.", "NAME")],
    "input_format": Annotated[
        InputFormat | None,
        _option(f"{', '.join(get_args(InputFormat))}. Default: by extension or content.", "FORMAT"),
    ],
}
_MINING = {
    "kind": Annotated[Kind | None, _option("What to find. Default: orders, the partial orders.")],
    "top": Annotated[int | None, _option("Only the K most frequent, and any ties.", "K")],
    "complete": Annotated[
        bool | None, typer.Option("--complete", help="Add the concepts that are no valid pairs.")
    ],
    "with_generators": Annotated[
        bool | None, typer.Option("--with-generators", help="Add each concept's generators.")
    ],
    "from_closed": Annotated[
        bool | None,
        typer.Option(
            "--from-closed", help="FILE has another miner's closed sequences, with #SID:."
        ),
    ],
    "min_length": Annotated[int | None, _option("At least N items.", "N")],
    "max_length": Annotated[int | None, _option("At most N items.", "N")],
    "max_support": Annotated[str | None, _option("A count or a share.", "N")],
    "require": Annotated[list[str] | None, _option("Has this item. Repeatable.", "ITEM")],
    "exclude": Annotated[list[str] | None, _option("Lacks this item. Repeatable.", "ITEM")],
    "starts_with": Annotated[str | None, _option("The first itemset has this item.", "ITEM")],
    "ends_with": Annotated[str | None, _option("The last itemset has this item.", "ITEM")],
    "contiguous": Annotated[
        bool | None, typer.Option("--contiguous", help="No event between two of a pattern's.")
    ],
    "min_gap": Annotated[str | None, _option("In events. Adjacent ones have gap 1.", "N")],
    "max_gap": Annotated[str | None, _option("In events.", "N")],
    "max_span": Annotated[str | None, _option("The gap from the first to the last event.", "N")],
    "min_time_gap": Annotated[str | None, _option("Such as 30m, or a plain number.", "TIME")],
    "max_time_gap": Annotated[str | None, _option("Likewise.", "TIME")],
    "max_time_span": Annotated[str | None, _option("Likewise.", "TIME")],
}
_EXPLORING = {
    "description": Annotated[
        DescriptionName | None,
        _option(
            "What sequences have in common: maximal subsequences (the default), a prefix, "
            "subsequences of K items, or subsequences within a window."
        ),
    ],
    "strategy": Annotated[
        StrategyName | None,
        _option("Every concept (the default), or those reached by adding an item to a pattern."),
    ],
    "k": Annotated[int | None, typer.Option("--k", "-k", metavar="K", help="For kcs. Default: 2.")],
    "within": Annotated[int | None, _option("For wcs: the events in a window.", "N")],
    "max_entropy": Annotated[
        float | None,
        _option("Use only selectors whose classes are this pure. 0 is one class.", "BITS"),
    ],
}


def _switch(name: str, help: str) -> Any:
    return Annotated[
        bool | None, typer.Option(f"--{name}/--no-{name}", help=help, show_default=False)
    ]


_MODELLING = {
    "architecture": Annotated[Architecture | None, _option("Default: multi-path.")],
    "paths": Annotated[int | None, _option("Of multi-path. Default: 3.", "N")],
    "events": Annotated[int | None, _option("The most itemsets on a path.", "N")],
    "event_size": Annotated[int | None, _option("The most items in one of those.", "N")],
    "states": Annotated[
        int | None, _option("The main states of full, motif or left-to-right.", "N")
    ],
    "end": _switch("end", "Whether a sequence must pass all of a path."),
    "deletes": _switch("deletes", "Whether it may skip main states."),
    "recurrent": _switch("recurrent", "Whether it may have a pattern more than once."),
    "start": Annotated[
        Start | None,
        _option("From patterns that stand out (the default), or from equal emissions."),
    ],
    "training": Annotated[Training | None, _option("Default: viterbi.")],
    "iterations": Annotated[
        int | None, _option(f"At most. Default: {HmmOptions.iterations}.", "N")
    ],
    "rounds": Annotated[
        int | None, _option(f"Of learning and masking, at most. Default: {HmmOptions.rounds}.", "N")
    ],
    "decay": Annotated[
        float | None,
        _option(
            f"Each further item lowers the threshold so. Default: {HmmOptions.decay}.", "FACTOR"
        ),
    ],
    "max_length": Annotated[int | None, _option("Decode all patterns of up to N items.", "N")],
    "seed": Annotated[int | None, _option("The same one gives the same model. Default: 0.", "N")],
}
_LIMITS = {
    "max_patterns": Annotated[
        int | None, _option(f"Stop with an error past this many. Default: {MAX_PATTERNS:,}.", "N")
    ],
    "max_concepts": Annotated[
        int | None, _option(f"Likewise, for a whole lattice. Default: {MAX_CONCEPTS:,}.", "N")
    ],
    "threads": Annotated[int | None, _option("Default: all cores.", "N")],
    "scheduler": Annotated[
        str | None, _option("Search on a Dask cluster, such as tcp://host:8786.", "ADDRESS")
    ],
}

_RECIPE = {
    name: Annotated[
        kind | None, _option(f"{meaning} Default: {getattr(SyntheticOptions, name)}.", "N")
    ]
    for name, kind, meaning in (
        ("sequences", int, "How many."),
        ("events", float, "The mean number in a sequence."),
        ("event_size", float, "The mean number of items in an event."),
        ("items", int, "The size of the alphabet."),
        ("patterns", int, "How many are planted."),
        ("pattern_events", float, "The mean number of itemsets in a pattern."),
        ("pattern_event_size", float, "The mean number of items in one of those."),
        ("itemsets", int, "The number of itemsets that patterns are made of."),
        ("corruption", float, "The mean share of its items that a planted copy loses."),
        ("seed", int, "The same seed gives the same data."),
    )
}


def _gathering(target: str, options: dict[str, Any]) -> Callable[[Command], Command]:
    """Give a command the options, and hand it those that are set as its argument `target`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in options}
            command(**arguments, **{target: {k: v for k, v in given.items() if v is not None}})

        own = [each for name, each in signature(command).parameters.items() if name != target]
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in options.items()
        ]
        gathered.__signature__ = Signature(own + added)  # type: ignore[attr-defined]
        gathered.__annotations__ = {each.name: each.annotation for each in own + added}
        return gathered

    return decorate


with_reading = _gathering("reading", _READING)
with_mining = _gathering("mining", _MINING | _LIMITS | _READING)
with_exploring = _gathering("mining", _EXPLORING | _LIMITS | _READING)
with_recipe = _gathering("sizes", _RECIPE)
with_learning = _gathering(
    "learning",
    _MODELLING | {name: _LIMITS[name] for name in ("max_patterns", "threads")} | _READING,
)
