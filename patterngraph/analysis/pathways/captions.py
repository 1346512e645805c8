"""A few words for each pathway, that are true of its cases and tell it from the other pathways."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from patterngraph.analysis.figures import REST, Division, Group, shares_of
from patterngraph.analysis.pathways.diagram import Diagram

MOST_TRAITS = 4
LAST = 3  # steps that may be a pathway's outcome
CLEAR = 0.5  # the gap between two pathways' shares of an activity that tells them apart
SELDOM = 0.2
EXPECTED = 0.1  # the share of all cases from which the lack of an activity is worth a word
USUAL = 0.8  # the share of pathways from which a step says nothing of one

Kind = Literal["with", "without", "seldom", "mostly without", "before", "either"]
_LISTS: tuple[Kind, ...] = ("with", "without", "seldom", "mostly without")


class _Trait(NamedTuple):
    kind: Kind
    names: tuple[str, ...]


class _Profile:
    def __init__(self, group: Group) -> None:
        labels, paths = group.vertices, Diagram(group.vertices, group.edges).paths()
        self.shares = shares_of(labels, group.optional)
        self.depths = {n: int(paths[:, v].sum()) for v, label in enumerate(labels) for n in label}
        self.sinks = {n for v, label in enumerate(labels) if not paths[v].any() for n in label}
        self.edges = [(labels[a][0], labels[b][0]) for a, b in group.edges]
        self.pairs = {
            (a, b)
            for i, j in zip(*paths.nonzero(), strict=True)
            for a in labels[i]
            for b in labels[j]
        }


def captions(groups: Sequence[Group]) -> list[str]:
    """The groups are in their final order, with any rest last."""
    profiles = [_Profile(group) for group in groups if group.id != REST]
    shares = Division(tuple(groups), False).activities()
    common = {name for name, share in shares.items() if share >= EXPECTED}
    texts = [_caption(own, [p for p in profiles if p is not own], common) for own in profiles]
    return texts + ["Cases that fit no pathway"] * (len(groups) - len(texts))


def _caption(own: _Profile, others: list[_Profile], common: set[str]) -> str:
    """Traits are picked one by one: always the one that rules out most pathways still left."""
    gaps, picked = [dict(_contrasts(own, other, common)) for other in others], list[_Trait]()
    while len(picked) < MOST_TRAITS and any(gaps):
        worths: dict[_Trait, float] = {}
        for trait, gap in (pair for each in gaps for pair in each.items()):
            worths[trait] = worths.get(trait, 0) + gap
        picked.append(max(worths, key=worths.__getitem__))
        gaps = [each for each in gaps if picked[-1] not in each]
    if len(picked) < MOST_TRAITS and (outcome := _outcome(own, others, picked)):
        picked.append(_Trait("with", (outcome,)))
    first, last = next(iter(own.depths)), next(reversed(own.depths))
    if not picked and (first, last) in own.pairs:
        return f"From {first} to {last}"
    return _in_words(picked or [_Trait("with", (last,))], own)


def _outcome(own: _Profile, others: list[_Profile], picked: list[_Trait]) -> str | None:
    """Of its last steps, the one that most surely ends a pathway, unless a trait names one."""

    def finality(name: str) -> float:
        ends = [name in each.sinks for each in (own, *others) if name in each.depths]
        return sum(ends) / len(ends) if len(ends) < USUAL * (len(others) + 1) else 0

    if any(kind == "with" and finality(names[0]) > 0.5 for kind, names in picked):
        return None
    outcome = max([*own.depths][::-1][:LAST], key=finality)
    return outcome if finality(outcome) > 0.5 else None


def _contrasts(own: _Profile, other: _Profile, common: set[str]) -> Iterator[tuple[_Trait, float]]:
    """What tells the two apart, and how well. Of equals, the first is the more telling."""
    for name in reversed(own.depths):  # a late step says how a case came out
        if (gap := 1 - other.shares.get(name, 0)) >= CLEAR:
            yield _Trait("with", (name,)), gap
        elif name not in other.depths:
            yield _Trait("with", (name,)), gap / 10
    for name in other.depths:  # an early one says where it turned off
        if (gap := 1 - (share := own.shares.get(name, 0))) >= CLEAR and name in common:
            kind: Kind = (
                "without" if not share else "seldom" if share < SELDOM else "mostly without"
            )
            yield _Trait(kind, (name,)), 0.99 * gap
    for a, b in own.edges:
        if (a, b) not in other.pairs and a in other.depths and b in other.depths:
            yield _Trait("before", (a, b)), 0.4 if (b, a) in other.pairs else 0.2
    for a, b in other.edges:
        if a in own.depths and b in own.depths and (a, b) not in own.pairs:
            is_reversed = (b, a) in own.pairs
            yield (
                (_Trait("before", (b, a)), 0.3) if is_reversed else (_Trait("either", (a, b)), 0.1)
            )


def _in_words(traits: list[_Trait], own: _Profile) -> str:
    parts = []
    for kind in _LISTS:
        names = [trait.names[0] for trait in traits if trait.kind == kind]
        names.sort(key=lambda name: own.depths.get(name, 0))
        if names:
            parts.append(f"{kind} {_listed(names, 'and' if kind == 'with' else 'or')}")
    for kind, names_of_pair in traits:
        if kind == "before":
            parts.append(" before ".join(names_of_pair))
        elif kind == "either":
            parts.append(f"{' and '.join(names_of_pair)} in no fixed order")
    text = "; ".join(parts)
    return text[0].upper() + text[1:] if any(t.kind in _LISTS for t in traits) else text


def _listed(names: list[str], conjunction: str) -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else names[0]
