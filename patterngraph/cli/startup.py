"""What makes a short command start and end sooner. A library must do none of this to its caller.

Each gain is the median of 11 runs with and without it, on the machine of docs/performance.md.
"""

import atexit
import gc
import os
import sys
from typing import NoReturn

lazy from patterngraph.api.repository import Repository


def tune() -> None:
    # Gains 0.06 to 0.1 s. Imports make many objects and no garbage.
    gc.set_threshold(200_000)
    # Gains up to 0.05 s. NumPy's OpenBLAS would start threads that spin, and no kernel uses it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def open_repository() -> Repository:
    # Gains 0.14 s where these are installed. The driver would import them, to send their types as
    # parameters, which no command does.
    hidden = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return Repository()
    finally:
        for name in hidden:
            del sys.modules[name]


def leave(status: int) -> NoReturn:
    # Gains 0.1 to 0.2 s, in which the interpreter would take its modules apart.
    atexit._run_exitfuncs()
    os._exit(status)
