"""How an option is declared: as a field of a dataclass, with its default, its values and its help.

The command line, `help()` and the checking of a caller's values all follow from that field.
"""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import wraps
from typing import Any, NamedTuple, Self, get_args


class Values(NamedTuple):
    """What an option takes."""

    type: Any  # on the command line
    metavar: str | None = None
    parse: Callable[[Any, str], Any] = lambda given, flag: given  # raises if it is not valid


class Option(NamedTuple):
    values: Values
    help: str
    default: Any


def option(values: Values, help: str, default: Any = None) -> Any:
    if default not in (None, ()) and default is not False:
        help += f" Default: {f'{default:,}' if isinstance(default, int) else default}."
    return field(default=default, metadata={"option": Option(values, help.strip(), default)})


@dataclass(frozen=True)
class Options:
    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls) if each.metadata}

    @classmethod
    def of(cls, given: Mapping[str, Any], **others: Any) -> Self:
        """From those of a caller's keywords that are its own. None stands for the default."""
        own = {
            name: option.values.parse(given[name], flag(name))
            for name, option in cls.declared().items()
            if given.get(name) is not None
        }
        return cls(**own, **others).checked()

    def checked(self) -> Self:
        """Raise if options do not go together, and fill in what follows from others."""
        return self

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        values = ((name, vars(self)[name], each.default) for name, each in self.declared().items())
        return {
            name: value
            for name, value, default in values
            if value is not None and (default is None or value != default)
        }


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def tags_of(values: Mapping[str, Any]) -> list[str]:
    """For a run's name.

    >>> tags_of({"max_gap": 2})
    ['maxgap2']
    """
    return [f"{name.replace('_', '')}{value}" for name, value in values.items()]


def takes[**Arguments, Outcome](
    options: Mapping[str, Option],
) -> Callable[[Callable[Arguments, Outcome]], Callable[Arguments, Outcome]]:
    """For a function that takes options as `**keywords`. It refuses others, and shows these."""

    def decorate(function: Callable[Arguments, Outcome]) -> Callable[Arguments, Outcome]:
        own = inspect.signature(function)
        parameters = [each for each in own.parameters.values() if each.kind != each.VAR_KEYWORD]
        parameters += (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=each.default)
            for name, each in options.items()
        )
        signature = own.replace(parameters=parameters)

        @wraps(function)
        def checking(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Outcome:
            if unknown := keywords.keys() - signature.parameters.keys():
                raise TypeError(
                    f"{function.__name__}() got an unexpected keyword argument {min(unknown)!r}"
                )
            return function(*arguments, **keywords)

        lines = "".join(f"{name}: {_describe(each)}\n" for name, each in options.items())
        checking.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:\n{textwrap.indent(lines, '  ')}"
        checking.__signature__ = signature  # type: ignore[attr-defined]
        return checking

    return decorate


def _describe(option: Option) -> str:
    choices = [each for each in get_args(option.values.type) if isinstance(each, str)]
    return f"{option.help} One of: {', '.join(choices)}." if choices else option.help
