"""Releases before 0.5 list only the activities of which every record awaits its completion."""

from dataclasses import replace

import numpy as np

from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM
from patterngraph.tables import Row


def with_unfinished(database: Database, version: Row) -> Database:
    codes = [database.code_of[name] for name in version["unfinished"] if name in database.code_of]
    if not codes:
        return database
    items = database.steps.values & ITEM
    awaited = Ragged.alone(len(items)).holding(items).keep(np.isin(items, codes))
    return replace(database, awaited=awaited)
