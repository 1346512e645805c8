"""One self-contained HTML page for exploring a run.

The summary is plain HTML. All else is compressed JSON, which the page's script unpacks.
"""

import base64
import gzip
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.export.records import Records
from patterngraph.export.svg import timed_picture
from patterngraph.orders.embedding import Embedder
from patterngraph.pipeline.result import OrdersResult
from patterngraph.progress import counted, stage, warn
from patterngraph.sequences.notation import visible
from patterngraph.sequences.predicates import limits_of, remarks

SUMMARY = 10
EXAMPLES = 3  # different sequences from the shorter half of an extent
PAGE = 200  # concepts prepared at once


def report(name: str, result: OrdersResult, max_concepts: int) -> str:
    database, lattice, summary = result.database, result.lattice, result.summary[:SUMMARY]
    chosen = np.union1d(np.arange(min(max_concepts, len(lattice))), summary).astype(np.int64)
    concepts = _describe(result, chosen)
    cases = sorted({case for concept in concepts for case, _ in concept["examples"]})
    data = {
        "total": database.total_weight,
        "items": [visible(item) for item in database.names],
        "concepts": concepts,
        "cases": {case: _case(result, case) for case in cases},
    }
    overview = f"{database}. {str(result).capitalize()}."
    if result.job.shaping:
        overview += f" The cases were shaped with {escape(visible(str(result.job.shaping)))}."
    if len(chosen) < len(lattice):
        cut = f"holds the summary and the {counted(max_concepts, 'most frequent partial order')}"
        overview += f" This page {cut}."
        warn(f"The page {cut}, of {len(lattice):,}. --max-concepts takes more.")

    page, style, script = (
        files(__package__).joinpath(f"report.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    cards = (
        _card(concepts[index], database.total_weight) for index in np.searchsorted(chosen, summary)
    )
    return Template(page).substitute(
        name=escape(visible(name)),
        overview=overview,
        delays="" if database.times is None else " The figure beside it is the median delay.",
        summary="\n".join(cards) or "<p>No pattern reaches the minimum support.</p>",
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(packed).decode(),
    )


def _describe(result: OrdersResult, chosen: Array) -> list[dict[str, Any]]:
    database, lattice = result.database, result.lattice
    records, embedder = Records(result, with_sequences=False), Embedder(database)
    n_successors = np.bincount(lattice.predecessors.values, minlength=len(lattice))
    lengths, code_of = database.steps.sizes, {item: n for n, item in enumerate(database.names)}
    variants, concepts = database.sequences.distinct()[1], []
    with stage("Drawing", len(chosen)) as advance:
        for page in (chosen[start : start + PAGE] for start in range(0, len(chosen), PAGE)):
            extents = lattice.sequences(result.patterns, page)
            for number, row in enumerate(records.rows(page)):
                vertices, edges = row["vertices"], list(map(tuple, row["edges"]))
                extent = extents.row(number)
                extent = extent[np.argsort(lengths[extent], kind="stable")]
                landings = embedder.embed(vertices, edges, extent)
                times = embedder.medians(edges, extent, landings), bool(database.time_unit)
                unlike = np.sort(np.unique(variants[extent], return_index=True)[1])
                examples = unlike[:: max(1, len(unlike) // (2 * EXAMPLES))][:EXAMPLES]
                concepts.append(
                    {
                        **{field: row[field] for field in ("id", "support", "predecessors")},
                        "successors": int(n_successors[page[number]]),
                        "vertices": [[code_of[item] for item in items] for items in vertices],
                        "picture": timed_picture(vertices, edges, remarks(limits_of(row)), *times),
                        "examples": [(int(extent[n]), landings[n].tolist()) for n in examples],
                    }
                )
            advance(len(page))
    return concepts


def _case(result: OrdersResult, position: int) -> tuple[str, list[list[str]]]:
    events = [[visible(item) for item in itemset] for itemset in result.database[position]]
    return visible(result.database.cases[position]), events


def _card(concept: dict[str, Any], total: int) -> str:
    share = f"{100 * concept['support'] / total:.1f}%"
    return (
        f'<a class="card" href="#{concept["id"]}"><span><b>{share}</b> '
        f"{concept['support']:,} of {counted(total, 'case')}</span>{concept['picture']}</a>"
    )
