from collections import Counter
from functools import reduce
from operator import or_

import patterngraph
from tests.examples import extent_of, random_case


def worth(concept):
    counts = [Counter(item for event in pattern for item in event) for pattern in concept.patterns]
    return reduce(or_, counts).total() + max(count.total() for count in counts)


def test_each_pick_adds_the_most_and_the_picks_end_when_nothing_is_added():
    for seed in range(80):
        run = patterngraph.mine(*random_case(seed))
        credit = Counter()

        def gain(concept, credit=credit):
            return sum(max(worth(concept) - credit[n], 0) for n in extent_of(concept))

        for picked in run.summary(100):
            assert gain(picked) == max(map(gain, run.concepts())) > 0, seed
            credit |= Counter(dict.fromkeys(extent_of(picked), worth(picked)))
        assert not any(map(gain, run.concepts()))
