"""The commands, in the groups that --help shows. Only the one that is run is imported and built."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from patterngraph.errors import InputError

# Each command with the module of this package that has it.
GROUPS = {
    "Start here": {
        "pathways": "pathways",
        "why": "why_compare",
        "deviations": "deviations",
        "report": "report_export",
        "mine": "mine_lattice",
    },
    "More about a log": {"compare": "why_compare", "cases": "cases", "explain": "match_explain"},
    "Explore a run": {
        "summary": "summary_show",
        "show": "summary_show",
        "match": "match_explain",
        "query": "list_query",
        "rules": "rules_contrast",
        "contrast": "rules_contrast",
        "export": "report_export",
    },
    "Keep a repository": {
        "list": "list_query",
        "ingest": "ingest_drop",
        "link": "link",
        "drop": "ingest_drop",
        "backup": "backup_restore",
        "restore": "backup_restore",
        "server": "server",
    },
    "Other methods": {"lattice": "mine_lattice", "hmm": "hmm", "generate": "generate"},
}
_MODULES = {name: module for group in GROUPS.values() for name, module in group.items()}


@cache
def _built(module: str) -> Mapping[str, Any]:
    holder = typer.Typer(rich_markup_mode=None)
    holder.add_typer(import_module(f"patterngraph.cli.{module}").app)
    return typer.main.get_group(holder).commands


class _OnDemand(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        return _built(_MODULES[name])[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**{**settings, "commands": _OnDemand()})

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(n.ljust(width), self.commands[n].get_short_help_str(200)) for n in names]
                )

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        _refuse_repeats(command, ctx, rest)
        return name, command, rest


def _refuse_repeats(command: Any, context: Any, arguments: list[str]) -> None:
    """Of an option that takes one value, the parser would keep the last and drop the others."""
    if isinstance(command, TyperGroup):
        if arguments and (inner := command.get_command(context, arguments[0])):
            _refuse_repeats(inner, context, arguments[1:])
        return
    parser = command.make_parser(command.context_class(command, context, resilient_parsing=True))
    for each, count in Counter(parser.parse_args(list(arguments))[2]).items():
        if count > 1 and not (each.multiple or each.is_flag):
            raise InputError(f"{each.opts[0]} takes one value, but is given {count} times.")
