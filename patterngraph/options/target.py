"""Under which names an input and its run are stored, and what happens to a dataset of that name."""

from dataclasses import dataclass

from patterngraph.errors import InputError
from patterngraph.options.declaring import Options, option
from patterngraph.options.paths import require_plain_name
from patterngraph.options.values import FLAG, text
from patterngraph.sequences.notation import visible

LONGEST_NAME = 200


@dataclass(frozen=True, kw_only=True)
class Target(Options):
    run: str | None = option(
        text("NAME"), "Replaces the dataset's run of this name. Default: named after the job."
    )
    name: str | None = option(text("DATASET"), "The dataset's name. Default: the file's.")
    replace: bool = option(FLAG, "Make the input the new version of a dataset that exists.", False)
    append: bool = option(FLAG, "Add the input's cases and events to a dataset.", False)
    again: bool = option(FLAG, "Append it even if the same was appended before.", False)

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
            raise InputError(
                "Sequences that do not come from a file need a dataset name. Give --name."
            )
        return check_name(require_plain_name(name), "dataset")


TARGET_OPTIONS = Target.declared()
DATASET_OPTIONS = {name: each for name, each in TARGET_OPTIONS.items() if name != "run"}


def check_name(name: str, what: str) -> str:
    if not name.strip() or len(name) > LONGEST_NAME or visible(name) != name:
        raise InputError(f"A {what}'s name must be 1 to {LONGEST_NAME} printable characters.")
    return name
