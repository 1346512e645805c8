"""Print synthetic sequences of an awkward shape, in SPMF's format."""

import argparse
import random
from itertools import accumulate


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


def main():
    shapes = {shape.__name__: shape for shape in (clicks, long, alphabet, duplicates, itemsets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=shapes)
    parser.add_argument("sequences", type=int)
    given = parser.parse_args()
    sequences = shapes[given.shape](random.Random(0))
    for _ in range(given.sequences):
        print(*next(sequences), "-2", sep=" -1 ")


if __name__ == "__main__":
    main()
