"""What makes a short command start and end sooner. A library must do none of this to its caller."""

import atexit
import gc
import os
import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from patterngraph.api.repository import Repository


def tune() -> None:
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    bytes(30 << 20)  # glibc reuses blocks up to the largest freed, and maps larger ones anew
    # Numba imports SciPy if it is installed, for linear algebra that no kernel uses. For the same
    # reason, OpenBLAS need not start threads that spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]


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


def leave(status: int) -> NoReturn:
    # Taking Numba apart would be a twentieth of a short command, so the interpreter is spared it.
    atexit._run_exitfuncs()
    os._exit(status)
