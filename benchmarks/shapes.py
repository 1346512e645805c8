"""The mining commands on synthetic sequences of awkward shapes, small and large."""

import argparse
import random
import tempfile
from itertools import accumulate, islice
from pathlib import Path

from benchmarks.harness import measure, print_row, product, scratch_server


def zipf(chance, n_items):
    """A function that draws so many items, of which the first are the commonest."""
    totals = list(accumulate(1 / rank for rank in range(1, n_items + 1)))
    return lambda count: chance.choices(range(n_items), cum_weights=totals, k=count)


def clicks(chance):
    """Walks among 5,000 pages, nearly all of which are frequent."""
    links = [chance.choices(range(5000), k=3) for _ in range(5000)]
    while True:
        pages = [chance.randrange(5000)]
        while chance.random() < 0.8:
            pages.append(chance.choices(links[pages[-1]], weights=(6, 3, 1))[0])
        yield pages


def long(chance):
    """2,000 events each, of 20,000 items."""
    while True:
        yield chance.choices(range(20_000), k=2000)


def alphabet(chance):
    """Ten events each, of a million items."""
    draw = zipf(chance, 1_000_000)
    while True:
        yield draw(10)


def duplicates(chance):
    """Copies of 300 sequences."""
    items, variant = zipf(chance, 30), zipf(chance, 300)
    variants = [items(chance.randint(5, 15)) for _ in range(300)]
    while True:
        yield variants[variant(1)[0]]


def itemsets(chance):
    """Four events each, of about 100 items out of 5,000."""
    while True:
        yield [" ".join(map(str, sorted({*chance.choices(range(5000), k=100)}))) for _ in range(4)]


# The sequences and the support of a large input, and the support for a twentieth of it.
SHAPES = {
    long: (1000, 30, 4),
    alphabet: (200_000, 100, 5),
    duplicates: (300_000, 3000, 150),
    itemsets: (5000, 25, 6),
}
TO_FILE = {
    "mine, support chosen": "mine",
    "mine": "mine --min-support {}",
    "--kind closed": "mine --min-support {} --kind closed",
    "--kind maximal": "mine --min-support {} --kind maximal",
    "--kind generators": "mine --min-support {} --kind generators",
    "--kind frequent --top 1000": "mine --kind frequent --top 1000",
    "--kind closed --max-gap 2": "mine --min-support {} --kind closed --max-gap 2",
    "--complete": "mine --min-support {} --complete",
    "lattice --description pcs": "lattice --description pcs",
}


def write(shape, count, file):
    for events in islice(shape(random.Random(0)), count):
        print(*events, "-2", sep=" -1 ", file=file)


def commands(path, support):
    for title, line in TO_FILE.items():
        out = "--without-sequences", "--out", path.with_name("out.jsonl")
        yield title, [*line.format(support).split(), path, *out]
    yield "ingest", ["ingest", path]
    yield "mine the dataset and store", ["mine", path.stem, "--run", "run"]
    yield "match --file, all of it", ["match", "run", "--file", path, "--format", "json"]
    yield "drop", ["drop", path.stem, "--with-runs"]


def main():
    named = {shape.__name__: shape for shape in (*SHAPES, clicks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--print", nargs=2, metavar=("SHAPE", "COUNT"), help="only print such data")
    parser.add_argument("--timeout", type=float, default=15)
    given, table = parser.parse_args(), {}
    if given.print:
        write(named[given.print[0]], int(given.print[1]), None)
        return
    with scratch_server(), tempfile.TemporaryDirectory() as folder:
        for shape, (count, support, small_support) in SHAPES.items():
            for size, least in ((count // 20, small_support), (count, support)):
                with (path := Path(folder, f"{shape.__name__}{size}.spmf")).open("w") as file:
                    write(shape, size, file)
                for title, arguments in commands(path, least):
                    taken = measure(product(*arguments), given.timeout if title in TO_FILE else 600)
                    table.setdefault(title, []).append(f"{taken[0]:.1f}" if taken else "–")
    print_row("Command", *(shape.__name__ for shape in SHAPES))
    for title, cells in table.items():
        print_row(title, *map("{} / {}".format, cells[::2], cells[1::2], strict=True))


if __name__ == "__main__":
    main()
