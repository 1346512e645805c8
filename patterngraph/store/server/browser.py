"""Getting a person into Neo4j Browser: connected, with the queries as favourites and a style.

Browser keeps all three in its own local storage, which only a page of the same server can fill. So
the local server serves Browser from a folder, to which one page is added. That page holds no secret
and none of the user's data: the password reaches it in the part of its address that is never sent.
"""

import io
import json
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path
from string import Template

from patterngraph.store.queries import library

PAGE = "patterngraph.html"
_COLOURS = {
    "Dataset": ("#4C8EDA", 70),
    "Version": ("#A5ABB6", 60),
    "Sequence": ("#D9C8AE", 60),
    "Item": ("#ECB5C9", 60),
    "Run": ("#F79767", 70),
    "Alphabet": ("#A5ABB6", 50),
    "Check": ("#A5ABB6", 50),
    "Pattern": ("#FFC454", 80),
    "Concept": ("#8DCC93", 100),
    "Pathway": ("#569480", 110),
    "Vertex": ("#9AD5EB", 80),
    "RuleSet": ("#A5ABB6", 60),
    "Rule": ("#C990C0", 100),
    "State": ("#57C7E3", 70),
    "Symbol": ("#ECB5C9", 60),
    "Repository": ("#A5ABB6", 70),
    "Draft": ("#A5ABB6", 50),
}
_ALSO = dict.fromkeys(("ClosedSequence", "Maximal", "Generator"), "Pattern")
_ALSO |= {"ValidPair": "Concept", "PartialOrder": "Concept"}

# Every favourite then runs as it is, on the newest run.
_PARAMETERS = """\
:param [{run, id, other, ids, a, b, items, sequences, patterns, most_specific, limit,
  min_support, max_support, min_size, max_size, min_paths, max_paths,
  maximal, min_length, round, per_state, pathway, sequence}] => {
  OPTIONAL MATCH (run:Run:PatternGraph) WHERE run.concepts > 0
  WITH run ORDER BY run.created DESC LIMIT 1
  OPTIONAL MATCH (:PatternGraph {key: run.uid + run.summary[0]})-[:HAS_PATTERN]->(pattern)
  WITH run, pattern.items AS items, coalesce(pattern.starts, []) AS starts LIMIT 1
  WITH run, items,
    [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS events
  RETURN run.name AS run, run.summary[0] AS id, run.summary[-1] AS other, run.summary[..3] AS ids,
    items[0] AS a, items[-1] AS b, items[..2] AS items, [events] AS sequences, [events] AS patterns,
    true AS most_specific, 10 AS limit, null AS min_support, null AS max_support,
    null AS min_size, null AS max_size, null AS min_paths, null AS max_paths,
    true AS maximal, 1 AS min_length, 1 AS round, 3 AS per_state,
    head([(run)-[:HAS_PATHWAY]->(first {position: 0}) | first.id]) AS pathway,
    head(COLLECT {
      MATCH (run)-[:MINED_FROM]->()-[:HAS_SEQUENCE]->(one) RETURN one.id LIMIT 1
    }) AS sequence
}"""


def _style() -> dict[str, dict[str, str]]:
    rules = {"node.PatternGraph": {"caption": "{name}"}}
    for label in [*_COLOURS, *_ALSO]:
        colour, diameter = _COLOURS[_ALSO.get(label, label)]
        rules[f"node.{label}"] = {
            "color": colour,
            "border-color": "#66727D",
            "text-color-internal": "#182026",
            "diameter": f"{diameter}px",
            "caption": "{name}",
        }
    return rules


def _favourites() -> dict[str, str]:
    return {name: query.text for name, query in library().items()}


def unpack(jars: Path, folder: Path) -> None:
    """Put Browser's files in a folder that can stand first on the class path."""
    if not folder.exists():
        draft = folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        with zipfile.ZipFile(next(jars.glob("*neo4j-browser*.jar"))) as jar:
            wanted = (
                n for n in jar.namelist() if n.startswith("browser/") and not n.endswith(".map")
            )
            jar.extractall(draft, wanted)
        draft.rename(folder)


def entry_page(uri: str) -> str:
    setup = {
        "uri": uri,
        "favourites": _favourites(),
        "style": _style(),
        "parameters": _PARAMETERS,
        "first": library()["partial_order"].text,
    }
    page = files(__package__).joinpath("browser.html").read_text(encoding="utf-8")
    return Template(page).substitute(setup=json.dumps(setup).replace("<", "\\u003c"))


def files_to_drop() -> dict[str, bytes]:
    """The favourites and the style, for a Browser that some other server serves."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, text in _favourites().items():
            zipped.writestr(f"patterngraph/{name}.cypher", text)
    rules = (
        selector
        + " {\n"
        + "".join(f"  {k}: {json.dumps(v) if k == 'caption' else v};\n" for k, v in rule.items())
        + "}\n"
        for selector, rule in _style().items()
    )
    return {"patterngraph.zip": archive.getvalue(), "patterngraph.grass": "".join(rules).encode()}
