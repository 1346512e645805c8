"""Print a synthetic click stream with thousands of frequent items, in SPMF's format."""

import random

N_PAGES, N_SESSIONS = 5000, 50_000

chance = random.Random(0)
links = [chance.choices(range(N_PAGES), k=3) for _ in range(N_PAGES)]
for _ in range(N_SESSIONS):
    pages = [chance.randrange(N_PAGES)]
    while chance.random() < 0.8:
        pages.append(chance.choices(links[pages[-1]], weights=(6, 3, 1))[0])
    print(*pages, "-2", sep=" -1 ")
