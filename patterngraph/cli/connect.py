"""The repository, for a command."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from patterngraph.api.repository import Repository


def open_repository() -> "Repository":
    # The driver imports these if they are installed, to send their types as parameters. No command
    # does that, and the imports would take longer than most commands do.
    hidden = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        from patterngraph.api.repository import Repository
    finally:
        for name in hidden:
            del sys.modules[name]
    return Repository()
