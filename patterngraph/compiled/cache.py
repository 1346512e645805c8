"""Keeping compiled kernels on disk, under names that change with their sources.

Numba's own stamp covers only a kernel's file. But a kernel also has steps and constants from other
files built in, so its name in the cache has a digest of all that its module imports.
"""

import hashlib
import inspect
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching
lazy from filelock import FileLock

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^from patterngraph([\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_NumbaCache = getattr(caching, "FunctionCache", object)


def enable_cache(dispatcher: Any) -> None:
    """Ours is built on private parts of Numba. If those change, its public cache is used."""
    function = dispatcher.py_func
    function.__qualname__ += "." + _digest(Path(function.__code__.co_filename))  # names its files
    with suppress(RuntimeError):  # no folder is writable
        if _knows_private_parts() and hasattr(dispatcher, "_cache"):
            dispatcher._cache = _Cache(function)
        else:
            dispatcher.enable_caching()


@cache
def _knows_private_parts() -> bool:
    arities = {
        "__init__": 2,
        "_load_overload": 3,
        "load_overload": 3,
        "save_overload": 3,
        "flush": 1,
    }
    return hasattr(_NumbaCache, "cache_path") and all(
        inspect.isfunction(method := getattr(_NumbaCache, name, None))
        and method.__code__.co_argcount == arity
        for name, arity in arities.items()
    )


class _Cache(_NumbaCache):  # type: ignore[misc, valid-type]
    """Whatever is wrong with the files, the kernel is compiled again and runs."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own sets up the whole compiler first, which takes a fifth of a short command.
        # Code that allocates nothing needs none of that.
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:

        # Without the lock, two jobs could give one file name to two signatures.
        with suppress(Exception), FileLock(Path(self.cache_path, "kernels.lock")):
            super().save_overload(signature, compiled)
            self._remove_outdated()

    def _remove_outdated(self) -> None:
        function = self._py_func
        module = function.__module__.rpartition(".")[2]
        for file in Path(self.cache_path).glob(f"{module}.{function.__name__}[.-]*.nb[ci]"):
            if function.__qualname__ not in file.name:
                file.unlink()


@cache
def _digest(module: Path) -> str:
    sources = b"".join(_source(file) for file in sorted(dependencies(module)))
    return hashlib.sha256(sources).hexdigest()[:12]


@cache
def dependencies(module: Path) -> frozenset[Path]:
    """The module, and all of the package that it imports as it loads, directly or not."""
    imported = set[Path]()
    for dotted, names in _IMPORT.findall(_source(module)):
        origin = _PACKAGE.joinpath(*dotted.decode().split("."))
        if origin.is_dir():
            inner = ["__init__", *re.findall(r"\w+", names.decode())]
            imported |= {origin / f"{name}.py" for name in inner}
        else:
            imported.add(origin.with_suffix(".py"))
    return frozenset({module}).union(*(dependencies(file) for file in imported if file.exists()))


@cache
def _source(file: Path) -> bytes:
    """As it was when it was imported, so that an upgrade does not relabel what is still running."""
    return file.read_bytes()
