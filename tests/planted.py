"""Logs that are made from known partial orders."""

import random
from itertools import pairwise

SHARES = (0.5, 0.25, 0.14, 0.08, 0.03)


def planted_orders(chance):
    """Each is a list of stages, whose activities come in any order. All share their two ends."""
    orders, pool = [], [f"a{n}" for n in range(chance.choice([12, 20, 30]))]
    while len(orders) < len(SHARES):
        names, stages = chance.sample(pool, chance.randint(4, 7)), []
        if all(2 * len({*names} & {*stage for stage in other}) <= len(names) for other in orders):
            while names:
                stages.append([names.pop() for _ in names[: chance.choice([1, 1, 2, 3])]])
            orders.append([["start"], *stages, ["end"]])
    return orders


def planted_log(seed, n_cases=2000):
    """The orders, and cases that follow them with up to three stray events each."""
    chance = random.Random(seed)
    orders, noise, cases = planted_orders(chance), [f"x{n}" for n in range(5 + seed % 4 * 10)], []
    for stages in chance.choices(orders, SHARES, k=n_cases):
        case = [name for stage in stages for name in chance.sample(stage, len(stage))]
        for _ in range(chance.randint(0, 3)):
            case.insert(chance.randint(0, len(case)), chance.choice(noise))
        cases.append(case)
    return orders, cases


def edges_of(stages):
    return frozenset((a, b) for one, other in pairwise(stages) for a in one for b in other)


def found_edges(pathway):
    names = [" ".join(label) for label in pathway.partial_order.vertices]
    return frozenset((names[a], names[b]) for a, b in pathway.partial_order.edges)
