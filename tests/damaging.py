"""Planting deviations in a log, by the protocol of BPAD (Guan, Cao, Zhao, Gu and Qian, 2025)."""

TREATMENTS = "missing", "repeated", "early", "late", "extra", "attribute"


def damaged(events, kind, chance, names):
    """The events after a treatment, and those that it concerned. None if it is too short for it."""
    events, size, count = list(events), chance.randint(1, 2), len(events)
    if kind == "attribute":
        return events, []
    if kind == "extra":
        added = chance.choices(names, k=size)
        for item in added:
            events.insert(chance.randint(0, len(events)), item)
        return events, added
    size += kind == "repeated"
    if count <= size:
        return None
    start = chance.randint(kind == "early", count - size - (kind == "late"))
    block = events[start : start + size]
    if kind == "repeated":
        place = min(count, start + size + chance.randint(0, 5))
    else:
        del events[start : start + size]
        if kind == "missing":
            return events, block
        nearby = (max(0, start - 5), start - 1) if kind == "early" else (start + 1, start + 5)
        place = chance.randint(nearby[0], min(nearby[1], len(events)))
    events[place:place] = block
    return events, block


def damaged_log(cases, rate, chance, names, kinds=TREATMENTS):
    """The cases, and for each its treatment with the items concerned, or None."""
    log, truth = [], []
    for events in cases:
        kind = chance.choice(kinds) if chance.random() < rate else None
        outcome = kind and damaged(events, kind, chance, names)
        log.append(outcome[0] if outcome else list(events))
        truth.append((kind, outcome[1]) if outcome else None)
    return log, truth
