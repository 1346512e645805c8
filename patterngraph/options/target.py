"""Under which names an input and its run are stored, and what happens to a dataset of that name."""

from dataclasses import dataclass

from patterngraph.errors import InputError
from patterngraph.options.paths import require_plain_name
from patterngraph.sequences.notation import visible

LONGEST_NAME = 200


@dataclass(frozen=True, kw_only=True)
class Target:
    run: str | None = None
    name: str | None = None  # of the dataset
    replace: bool = False
    append: bool = False
    again: bool = False  # append an input even if the same one was appended before

    def __post_init__(self) -> None:
        if self.replace and self.append:
            raise InputError("Give either --append or --replace.")
        if self.again and not self.append:
            raise InputError("--again goes with --append.")
        if self.run is not None:
            check_name(self.run, "run")

    def dataset_name(self, default: str | None) -> str:
        name = default if self.name is None else self.name
        if name is None:
            raise InputError("Sequences that do not come from a file need a dataset name.")
        return check_name(require_plain_name(name), "dataset")


def check_name(name: str, what: str) -> str:
    if not name.strip() or len(name) > LONGEST_NAME or visible(name) != name:
        raise InputError(f"A {what}'s name must be 1 to {LONGEST_NAME} printable characters.")
    return name
