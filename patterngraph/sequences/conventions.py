"""How a database was read. What is appended to it or matched with it is read in the same way."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from patterngraph.errors import InputError

CUTTING = ("idle", "window", "time_window", "window_step")


@dataclass(frozen=True)
class Conventions:
    """A field is empty where it does not apply, or where an earlier release did not record it."""

    input_format: str | None = None
    forced_suffix: str | None = None  # that of the file, if its format was given as an option
    sheet: str | None = None

    case_columns: tuple[str, ...] = ()
    activity_columns: tuple[str, ...] = ()
    time_columns: tuple[str, ...] = ()
    start_columns: tuple[str, ...] = ()  # with which the time is that of the end
    instance_columns: tuple[str, ...] = ()  # they tell which 'start' a 'complete' record ends
    label_columns: tuple[str, ...] = ()
    lifecycle_columns: tuple[str, ...] = ()
    weight_columns: tuple[str, ...] = ()
    sequence_columns: tuple[str, ...] = ()  # as they were given, where a row was a case
    step_separator: str | None = None
    overridden: tuple[str, ...] = ()  # the roles whose columns the usual names would not find

    ties: str | None = None
    lifecycle: str | None = None
    completed: tuple[str, ...] = ()  # the items that have 'complete' records
    started: tuple[str, ...] = ()  # and 'start' records, where those count
    predates_intervals: bool = False  # whether an earlier release stored it
    by_completion: bool = False  # whether intervals became instants at their ends
    date_orders: tuple[str, ...] = ()  # all that fit the dates. The first was used.
    missing_clock: str | None = None
    # "date", "clock" or "number"; "offset" or "local"; "yearless"; "keyed" if a column broke ties
    time_kinds: tuple[str, ...] = ()

    idle: str | None = None
    window: str | None = None
    time_window: str | None = None
    window_step: str | None = None
    is_windowed: bool = False

    patterns_only: str | None = None  # a digest of them, where the input had no events

    def properties(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_properties(properties: dict[str, Any]) -> Conventions:
        given = {f.name: properties[f.name] for f in fields(Conventions) if f.name in properties}
        frozen: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
        return Conventions(**frozen)

    def columns(self, role: str) -> tuple[str, ...]:
        return {
            "case": self.case_columns,
            "activity": self.activity_columns,
            "time": self.time_columns,
            "start": self.start_columns,
            "label": self.label_columns,
            "lifecycle": self.lifecycle_columns,
            "weight": self.weight_columns,
            "sequence": self.sequence_columns,
        }[role]

    def has_columns_of(self, other: Conventions) -> bool:
        """Whether the two agree on the columns that make the sequences, as far as both have any."""
        pairs = ((self.columns(role), other.columns(role)) for role in ("case", "activity", "time"))
        return all(ours == theirs for ours, theirs in pairs if ours and theirs)

    @property
    def groups_ties(self) -> bool:
        """Whether events with equal times are one itemset."""
        return self.ties != "row-order" and "keyed" not in self.time_kinds

    @property
    def has_pairs(self) -> bool:
        """Whether some activity has both 'start' and 'complete' records."""
        return not {*self.started}.isdisjoint(self.completed)

    @property
    def cutting(self) -> dict[str, str]:
        """The options that cut its streams."""
        return {name: vars(self)[name] for name in CUTTING if vars(self)[name]}

    def require_agreement(self, other: Conventions) -> None:
        """Raise if an input that is read in the other way would not fit this dataset."""
        for option in ("ties", "lifecycle", "missing_clock"):
            used, given = vars(self)[option], vars(other)[option]
            if used and given and used != given:
                flag = f"--{option.replace('_', '-')}"
                raise contradiction(f"with {flag}={used}", f"{flag}={given}")
        is_known = self.cutting or not self.is_windowed
        if is_known and not other.cutting.items() <= self.cutting.items():
            how = f"with {_as_options(self.cutting)}" if self.cutting else "without cutting"
            raise contradiction(how, _as_options(other.cutting))

    def require_sure_dates(self, purpose: str) -> None:
        if len(self.date_orders) > 1:
            raise unsure_dates(self.date_orders, purpose)


def contradiction(how: str, given: str) -> InputError:
    return InputError(
        f"The dataset was read {how}, which {given} contradicts. Leave that out: the input is "
        "read as the dataset was."
    )


def unsure_dates(orders: tuple[str, ...], purpose: str) -> InputError:
    return InputError(
        f"The dates do not show which number is the day and which the month, and {purpose} "
        f"depends on it. Read the file with {' or '.join(f'--date-order={o}' for o in orders)}."
    )


def _as_options(values: dict[str, str]) -> str:
    return " ".join(f"--{name.replace('_', '-')}={value}" for name, value in values.items())
