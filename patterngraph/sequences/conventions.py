"""How a database was read, as far as data that is appended to it has to agree."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from patterngraph.errors import InputError


@dataclass(frozen=True)
class Conventions:
    ties: str | None = None  # None where it made no difference, as for `lifecycle`
    lifecycle: str | None = None
    idle: str | None = None
    is_windowed: bool = False
    date_orders: tuple[str, ...] = ()  # all that fit the dates. The first was used.
    completed: tuple[str, ...] = ()  # the items that have 'complete' records
    unfinished: tuple[str, ...] = ()  # those that count only because they have none
    patterns_only: str | None = None  # a digest of them, where the input had no events

    def facts(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def among(facts: dict[str, Any]) -> "Conventions":
        given = {f.name: facts[f.name] for f in fields(Conventions) if f.name in facts}
        frozen: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
        return Conventions(**frozen)

    def require_sure_dates(self, purpose: str) -> None:
        if len(self.date_orders) > 1:
            raise unsure_dates(self.date_orders, purpose)


def unsure_dates(orders: tuple[str, ...], purpose: str) -> InputError:
    return InputError(
        f"The dates do not show which number is the day and which the month, and {purpose} "
        f"depends on it. Read the file with {' or '.join(f'--date-order {o}' for o in orders)}."
    )
