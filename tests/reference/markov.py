"""Hidden Markov models by brute force.

A model has `onward[state] = {target: probability}` and `emits[state] = {symbol: probability}`,
or None for a silent state. It starts in state 0 and stops in the last. The delimiter is "$".
"""

from collections import Counter
from math import exp, inf, log


def paths(onward, emits, symbols, state=0):
    """Each way to emit the symbols and stop: its probability, and its (source, target, symbol)s."""
    if state == len(emits) - 1 and not symbols:
        yield 1.0, []
    for target, chance in onward[state].items():
        symbol, rest = None, symbols
        if emits[target] is not None:
            if not symbols:
                continue
            symbol, rest = symbols[0], symbols[1:]
            chance *= emits[target][symbol]
        for more, steps in paths(onward, emits, rest, target) if chance else ():
            yield chance * more, [(state, target, symbol), *steps]


def log_likelihood(onward, emits, symbols):
    """For long strings, of a model in which only the first and last states are silent."""
    row = {0: 0.0}
    for symbol in [*symbols, None]:
        terms = {}
        for state, so_far in row.items():
            for target, chance in onward[state].items():
                emitting = (emits[target] or {None: 1}).get(symbol, 0)
                if chance * emitting:
                    terms.setdefault(target, []).append(so_far + log(chance * emitting))
        row = {s: max(t) + log(sum(exp(each - max(t)) for each in t)) for s, t in terms.items()}
    return row.get(len(emits) - 1, -inf)


def containing(onward, emits, pattern, counted=lambda state: True):
    """The probability of a sequence with the pattern, by following all walks until few are left."""
    walks, total = {(0, 0, frozenset()): 1.0}, 0.0
    while sum(walks.values()) > 1e-11:
        further = Counter()
        for (state, n_found, event), mass in walks.items():
            for target, chance in onward[state].items():
                for symbol, share in (emits[target] or {None: 1}).items():
                    if symbol == "$":
                        further[
                            target, n_found + (set(pattern[n_found]) <= event), frozenset()
                        ] += mass * chance * share
                    else:
                        seen = {symbol} & set(pattern[n_found]) if counted(target) else set()
                        further[target, n_found, event | seen] += mass * chance * share
        total += sum(mass for key, mass in further.items() if key[1] == len(pattern))
        walks = {key: mass for key, mass in further.items() if key[1] < len(pattern) and mass}
    return total
