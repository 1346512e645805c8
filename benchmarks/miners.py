"""Other miners: how each is given its input, and how its output is read. Neither is timed.

Each function yields a command, and then the patterns that it wrote as (itemsets, support). One that
cannot do a case yields nothing.
"""

import re
from array import array
from pathlib import Path
from typing import NamedTuple

# SPMF's miners of each kind. FEAT and FSGP round the support down, and so find a few more.
SPMF = {
    "closed": ("CM-ClaSP", "CloFast", "CloSpan", "BIDE+"),
    "frequent": ("CM-SPADE", "PrefixSpan"),
    "generators": ("VGEN", "FEAT", "FSGP"),
    "maximal": ("VMSP", "MaxSP"),
    "top": ("TKS",),
}
_PREFIXSPAN = """
import sys, prefixspan
kind, count, source, target = sys.argv[1:]
sys.setrecursionlimit(100_000)
miner = prefixspan.PrefixSpan([[*map(int, line.split())] for line in open(source)])
options = {"closed": kind == "closed", "generator": kind == "generators"}
found = (miner.topk if kind == "top" else miner.frequent)(int(count), **options)
open(target, "w").writelines(f"{' '.join(map(str, items))} {n}\\n" for n, items in found)
"""
_EFFSPM = """
import sys, effspm
getattr(effspm, sys.argv[1])(sys.argv[2], float(sys.argv[3]), out_file=sys.argv[4])
"""


_RUSKET = """
import sys, numpy, rusket._rusket
rows = [[*map(int, line.split())] for line in open(sys.argv[1])]
starts = numpy.cumsum([0, *map(len, rows)]).astype(numpy.uintp)
items = numpy.array([item for row in rows for item in row], numpy.uint32)
counts, found = rusket._rusket.prefixspan_mine_py(starts, items, int(sys.argv[2]))
open(sys.argv[3], "w").writelines(f"{' '.join(map(str, p))} {n}\\n" for n, p in zip(counts, found))
"""


class Case(NamedTuple):
    path: Path
    sequences: list  # of lists of itemsets
    kind: str
    count: int  # the minimum support, or k
    folder: Path

    @property
    def share(self):
        """For those that take a share, and round it up."""
        return f"{(self.count - 0.5) / len(self.sequences):.12f}"

    @property
    def out(self):
        return self.folder / "out.txt"

    def written(self, lines):
        (path := self.folder / "in.txt").write_text("".join(f"{line}\n" for line in lines))
        return path

    def single_items(self):
        """The sequences as lists of items, if no event has several."""
        if all(len(event) == 1 for events in self.sequences for event in events):
            return [[item for (item,) in events] for events in self.sequences]
        return None


def itemsets_of(line):
    return [[*map(int, part.split())] for part in line.split("-1")[:-1]]


def read_spmf(path):
    parts = (line.partition("#SUP:") for line in path.read_text().splitlines())
    return [(itemsets_of(pattern), int(support)) for pattern, _, support in parts]


def spmf(case, jar, algorithm):
    amount = case.count if case.kind == "top" else case.share
    yield ["java", "-Xmx16g", "-jar", jar, "run", algorithm, case.path, case.out, amount]
    yield read_spmf(case.out)


def clospan(case, binary):
    """It takes 32-bit integers, a share and the highest item, and writes to its working folder."""
    if case.kind == "closed":
        numbers = array("i", map(int, case.path.read_text().split()))
        (path := case.folder / "in.bin").write_bytes(numbers.tobytes())
        yield [binary, path, case.share, max(numbers)]
        found = re.findall(
            r"<\((.*)\)> .* Support = (\d+)", (case.folder / "ClosedMaxset.txt").read_text()
        )
        yield [
            ([[*map(int, each.split())] for each in text.split(")(")], int(n)) for text, n in found
        ]


def sequoia(case, binary):
    rows = case.single_items()
    if case.kind in ("closed", "frequent") and rows and all(len({*r}) == len(r) for r in rows):
        options = "-tc" if case.kind == "closed" else "-ts", f"-s-{case.count}", "-v %a"
        yield [binary, *options, case.written(" ".join(map(str, row)) for row in rows), case.out]
        yield _items_and_support(case.out)


def prefixspan(case, python):
    if case.kind != "maximal" and (rows := case.single_items()):
        path = case.written(" ".join(map(str, row)) for row in rows)
        yield [python, "-c", _PREFIXSPAN, case.kind, case.count, path, case.out]
        yield _items_and_support(case.out)


def rusket(case, python):
    if case.kind == "frequent" and (rows := case.single_items()):
        path = case.written(" ".join(map(str, row)) for row in rows)
        yield [python, "-c", _RUSKET, path, case.count, case.out]
        yield _items_and_support(case.out)


def effspm(case, python, algorithm):
    """A negative number opens an itemset."""
    if case.kind == "frequent":
        rows = (" ".join("-" + " ".join(map(str, e)) for e in events) for events in case.sequences)
        yield [python, "-c", _EFFSPM, algorithm, case.written(rows), case.share, case.out]
        found = re.findall(r"-(.*)\n\*+ Freq: (\d+)", case.out.read_text())
        yield [
            ([[*map(int, each.split())] for each in text.split("-")], int(n)) for text, n in found
        ]


def _items_and_support(path):
    rows = ([*map(int, line.split())] for line in path.read_text().splitlines())
    return [([[item] for item in row[:-1]], row[-1]) for row in rows]
