"""Patterns for a classifier, chosen by the labels."""

from itertools import chain, zip_longest

import numpy as np

from patterngraph.analysis.findings.candidates import Language
from patterngraph.analysis.findings.choosing import unlike
from patterngraph.analysis.findings.finding import WORK, search_for
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.shaping import with_cases

OVERLAP = 0.8  # the highest Jaccard index of two patterns of one class


def telling_patterns(database: Database, top: int) -> Ragged:
    """Each class in turn gets its next pattern, by evidence, which favours the short ones."""
    database = with_cases(database, database.class_codes >= 0)
    n_classes, by_class = len(database.classes), []
    language = Language.of(database, (), n_classes)
    for code in range(n_classes):
        search = search_for(language, database, np.asarray(database.class_codes == code))
        parts = search.patterns("has", search.sizes > 0, 10 * top, WORK // 2 // n_classes)
        by_class.append(
            [c.parts[0].steps for c in unlike(search, search.candidates(parts), top, OVERLAP)]
        )
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_class)))
    return Ragged.of([*dict.fromkeys(in_turn)][:top])
