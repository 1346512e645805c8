"""A copy of the package stands for an installation, which is then upgraded or damaged."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from patterngraph.compiled.cache import dependencies
from tests.examples import ROOT

# The kernel that hashes rows is in one file, and takes `mix` from another.
HASH = """
from patterngraph import ragged
print(ragged.Ragged.of([[1]]).hashes()[0], sum(ragged._hash_rows.stats.cache_hits.values()))
"""


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return Path(shutil.copytree(ROOT / "patterngraph", tmp_path / "patterngraph", ignore=ignored))


def hashed(package, before="", **variables):
    """The hash, and whether its kernel came from the cache."""
    inherited = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    output = subprocess.check_output(
        [sys.executable, "-c", before + HASH], cwd=package.parent, env=inherited | variables
    )
    return tuple(map(int, output.split()))


def test_an_upgrade_of_another_file_compiles_again_and_so_does_damage(package):
    old, _ = hashed(package)
    assert hashed(package) == (old, True)
    source = package / "compiled/__init__.py"
    source.write_text(source.read_text().replace("0x94D049BB133111EB", "0x94D049BB133111ED"))
    new, is_cached = hashed(package)
    assert (new != old, is_cached) == (True, False)
    for pattern in ("*.nbc", "*.nbi"):
        (file,) = package.rglob(pattern)
        file.write_bytes(file.read_bytes()[:20])
        assert hashed(package) == (new, False)
    assert hashed(package) == (new, True)


def test_numbas_public_cache_serves_if_its_private_parts_change(package):
    change = """
from numba.core.caching import Cache
old = Cache._load_overload
Cache._load_overload = lambda self, signature, context, new=0: old(self, signature, context)
"""
    first, _ = hashed(package, change)
    assert hashed(package, change) == (first, True)


def test_kernels_run_where_no_folder_can_be_written_to(package):
    (blocked := package / "__pycache__").touch()
    assert hashed(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked))[1] == 0


def test_every_import_of_a_module_with_kernels_is_seen():
    graph = grimp.build_graph("patterngraph", cache_dir=None)

    def path(module):
        plain = ROOT / module.replace(".", "/")
        return plain / "__init__.py" if plain.is_dir() else plain.with_suffix(".py")

    with_kernels = [
        m for m in graph.modules if path(m).exists() and "@kernel" in path(m).read_text()
    ]
    assert len(with_kernels) > 20
    for module in with_kernels:
        lines = path(module).read_text().splitlines()
        for other in graph.find_modules_directly_imported_by(module):
            details = graph.get_import_details(importer=module, imported=other)
            if any(not lines[each["line_number"] - 1].startswith(" ") for each in details):
                assert path(other) in dependencies(path(module))
