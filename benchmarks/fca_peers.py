"""Times one package on a Burmeister context: PACKAGE FILE SUPPORT. It runs in the peers' Python."""

import sys
import time
from pathlib import Path


def caspailleur(rows, support):
    from bitarray import frozenbitarray
    from caspailleur.mine_equivalence_classes import list_intents_via_LCM
    from caspailleur.order import sort_intents_inclusion

    bits = [frozenbitarray(row) for row in rows]
    yield
    covers = sort_intents_inclusion(list_intents_via_LCM(bits, support))
    yield len(covers), sum(each.count() for each in covers)


def concepts(rows, support):
    from concepts import Context

    context = Context(*names(rows), rows)
    yield
    yield len(context.lattice), sum(len(each.upper_neighbors) for each in context.lattice)


def fcapy(rows, support):
    from fcapy.context import FormalContext
    from fcapy.lattice import ConceptLattice

    context = FormalContext(rows)
    yield
    lattice = ConceptLattice.from_context(context)
    yield len(lattice), sum(map(len, lattice.children_dict.values()))


def fca_algorithms(rows, support):
    from fca_algorithms_cpp import ContextCpp, LatticeCpp

    context = ContextCpp(*names(rows), [[*map(int, row)] for row in rows])
    yield
    lattice = LatticeCpp(context)
    yield len(lattice.concepts), "not counted"


def names(rows):
    return [f"g{n}" for n in range(len(rows))], [f"m{n}" for n in range(len(rows[0]))]


def main(package, path, support):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    rows = [[cell == "X" for cell in line] for line in lines[-int(lines[2]) :]]
    steps = globals()[package.replace("-", "_")](rows, int(support))
    next(steps)  # imports and conversion are not timed
    began = time.perf_counter()
    counts = next(steps)
    print(f"| {package} | {time.perf_counter() - began:.2f} | {counts[0]} | {counts[1]} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
