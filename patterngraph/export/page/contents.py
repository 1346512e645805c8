"""The data of a page, as `script/types.d.ts` declares it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from patterngraph.analysis.changes.results import Comparison
from patterngraph.analysis.figures import Group
from patterngraph.compiled import Array
from patterngraph.export import changes, findings
from patterngraph.export.page.answers import Answers, Explained
from patterngraph.export.page.cases import describe_cases
from patterngraph.export.page.sampling import Held, hold
from patterngraph.export.records import Records
from patterngraph.pipeline.result import OrdersResult
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import visible
from patterngraph.sequences.predicates import limits_of, remarks
from patterngraph.tables import Row

SUMMARY = 10  # concepts that come first


def contents_of(answers: Answers, max_concepts: int, with_ids: bool) -> Row:
    result, explained = answers.result, answers.explained
    database, groups = result.database, answers.division.groups if answers.division else ()
    pathways = np.zeros(len(database), np.int64)
    for number, group in enumerate(groups):
        pathways[group.members] = number
    classes = database.class_codes
    held = Held(pathways[:0], pathways[:0])
    if groups:
        traits = [classes, *([explained.codes] if explained else [])]
        held = hold(database, pathways, traits, with_ids)
    cases = held.cases
    named = replace(database, case_ids=database.cases if with_ids else None)
    return describe_cases(named.take(cases, database.split[1].take(cases)), with_ids) | {
        "total": database.total_weight,
        "sampled": len(cases) if held.is_sample else 0,
        "activities": [*map(visible, database.names)],
        "weight": held.weights.tolist(),
        "pathway": pathways[cases].tolist(),
        "class": classes[cases].tolist(),
        "classes": [*map(visible, database.classes)],
        "pathways": [_pathway(group, database) for group in groups],
        "concepts": _concepts(result, max_concepts),
        "allConcepts": len(result.lattice),
        "summary": result.summary_ids[:SUMMARY],
        "deviations": _deviations(answers, cases),
        "question": explained and _question(explained, cases),
        "changes": answers.comparison and _changes(answers.comparison, database),
    }


def _coded(itemsets: Iterable[Sequence[str]], database: Database) -> list[list[int]]:
    return [[database.code_of[name] for name in itemset] for itemset in itemsets]


def _pathway(group: Group, database: Database) -> Row:
    return {
        "id": group.id,
        "caption": visible(group.caption),
        "vertices": _coded(group.vertices, database),
        "edges": group.edges,
        "follows": [(database.code_of[name], vertex) for name, vertex in group.follows.items()],
    }


def _concepts(result: OrdersResult, limit: int) -> list[Row]:
    database, lattice = result.database, result.lattice
    chosen = np.union1d(np.arange(min(limit, len(lattice))), result.summary[:SUMMARY]).astype(int)
    n_successors = np.bincount(lattice.predecessors.values, minlength=len(lattice))[chosen].tolist()
    rows = Records(result, with_sequences=False, with_generators=False).rows(chosen)
    return [
        {
            **{field: row[field] for field in ("id", "support", "predecessors", "edges")},
            "successors": count,
            "vertices": _coded(row["vertices"], database),
            "limits": [
                {"events": _coded(each.events, database), "placement": each.placement}
                for each in limits
            ],
            "remarks": [*map(visible, remarks(limits))],
        }
        for row, limits, count in zip(rows, map(limits_of, rows), n_successors, strict=True)
    ]


def _deviations(answers: Answers, cases: Array) -> list[Row]:
    fields = "score", "deviates", "kind", "at", "reason", "slow"
    rows = [
        {"case": row, "item": found["item"] and visible(found["item"])}
        | {field: found[field] for field in fields}
        for row, found in enumerate(answers.deviations(cases))
        if found
    ]
    return sorted(rows, key=lambda row: -row["score"])


def _question(explained: Explained, cases: Array) -> Row:
    labels = [*explained.question.classes]
    return {
        "phrases": [explained.question.phrases[label] for label in labels],
        "classes": explained.codes[cases].tolist(),
        "findings": [
            {
                "words": findings.description(subgroup),
                "class": labels.index(subgroup.label),
                "chance": findings.chance(subgroup.p_value),
                "cases": np.flatnonzero(is_member[cases]).tolist(),
            }
            for subgroup, is_member in explained.findings
            if subgroup.is_significant
        ],
    }


def _changes(comparison: Comparison, database: Database) -> Row:
    rows = [
        {
            "sentence": f"{changes.sentence(comparison, each)} ({findings.chance(each.p_value)}).",
            "pattern": _coded(each.events, database)
            if each.kind in ("activity", "pattern") and each.cases[1]
            else None,
        }
        for each in comparison.changes
    ]
    rare = changes.new_activities(comparison, len(rows))
    return {"heading": changes.heading(comparison), "rows": rows, "rare": rare}
