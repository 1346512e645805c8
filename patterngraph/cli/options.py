"""Arguments and options that several commands share."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from patterngraph.api.queries import is_query_file
from patterngraph.cli.sources import QUERY_PARAMETERS, source_of
from patterngraph.errors import InputError
from patterngraph.options.declaring import Option, flag

Command = Callable[..., None]
Given = dict[str, Any]  # the library's options that were set, as its keywords

Format = Literal["table", "json", "csv"]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the results.")]
Source = Annotated[
    Any, typer.Argument(metavar="FILE...|DATASET", help="Files, a folder, a zip, or a dataset.")
]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A stored run.")]
SEQUENCE = typer.Option(metavar="TEXT", help="Such as 'A (B C) \"two words\"'.")
Out = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a file as export does; store nothing.")
]
Picture = Annotated[Path | None, typer.Option(metavar="FILE", help="Write an .svg file.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the file even if it is no earlier result.")
]
Limit = Annotated[int | None, typer.Option(metavar="N", min=0, help="Print only the first rows.")]
WithSequences = Annotated[
    bool | None,
    typer.Option(
        "--with-sequences/--without-sequences",
        help="List the supporting sequences in the file. Default: only for concepts.",
        show_default=False,
    ),
]


def min_support(default: str) -> Any:
    help = f"A count such as 40, or a share such as 5% or 0.05. Default: {default}."
    return typer.Option(metavar="N", help=help)


def taking(options: Mapping[str, Option]) -> Callable[[Command], Command]:
    """Give a command some of the library's options. It gets those that are set as `given`.

    Its argument `source`, or its option `file`, may also be several files or a query.
    """
    added = [_parameter(name, each) for name, each in options.items() if each.values.type]

    def decorate(command: Command) -> Command:
        own = {
            name: each for name, each in signature(command).parameters.items() if name != "given"
        }
        inputs = own.keys() & {"source", "file"}

        @wraps(command)
        def gathering(**arguments: Any) -> None:
            given = {each.name: arguments.pop(each.name) for each in added}
            if inputs:
                query, pairs = arguments.pop("query"), arguments.pop("param")
                main = _queried(arguments, inputs, query)
                for name in inputs:
                    own = (query, pairs) if name == main else (None, None)
                    arguments[name] = source_of(arguments[name], *own)
            if "source" in inputs and arguments["source"] is None:
                raise InputError("Give a file to read, or --query.")
            command(**arguments, given={k: v for k, v in given.items() if v is not None})

        own |= {name: _repeated(own[name]) for name in inputs}
        parameters = [*own.values(), *(QUERY_PARAMETERS if inputs else ()), *added]
        gathering.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        gathering.__annotations__ = {each.name: each.annotation for each in parameters}
        return gathering

    return decorate


def _queried(arguments: Given, inputs: set[str], query: str | None) -> str:
    """Of a source and a --file, the one that --query and --param are for."""
    if len(inputs) == 1:
        return min(inputs)
    if query is not None:
        return "file" if arguments["source"] else "source"
    return "file" if any(map(is_query_file, arguments["file"] or ())) else "source"


def _repeated(argument: Parameter) -> Parameter:
    annotation = Annotated[list[str] | None, argument.annotation.__metadata__[0]]
    return argument.replace(annotation=annotation, default=None)


def _parameter(name: str, option: Option) -> Parameter:
    values, flags = option.values, [flag(name)]
    if values.type is bool and option.default is None:
        flags = [f"{flag(name)}/{flag(f'no_{name}')}"]
    elif len(name) == 1:
        flags.append(f"-{name}")
    info = typer.Option(*flags, help=option.help, metavar=values.metavar, show_default=False)
    annotation = Annotated[values.type | None, info]  # type: ignore[name-defined]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
