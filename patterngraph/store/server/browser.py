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
from patterngraph.store.server.favourites import presets_command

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
    "Finding": ("#F16667", 110),
    "State": ("#57C7E3", 70),
    "Symbol": ("#ECB5C9", 60),
    "Repository": ("#A5ABB6", 70),
    "Spare": ("#A5ABB6", 50),
    "Draft": ("#A5ABB6", 50),
}
_ALSO = dict.fromkeys(("ClosedSequence", "Maximal", "Generator"), "Pattern")
_ALSO |= {"ValidPair": "Concept", "PartialOrder": "Concept"}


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


def entry_page(uri: str, favourites: dict[str, str]) -> str:
    setup = {
        "uri": uri,
        "favourites": favourites,
        "style": _style(),
        "parameters": presets_command(),
        "first": library()["partial_order"].text,
    }
    page = files(__package__).joinpath("browser.html").read_text(encoding="utf-8")
    return Template(page).substitute(setup=json.dumps(setup).replace("<", "\\u003c"))


def files_to_drop() -> dict[str, bytes]:
    """The favourites and the style, for a Browser that some other server serves."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, query in library().items():
            zipped.writestr(f"patterngraph/{name}.cypher", query.text)
    rules = (
        selector
        + " {\n"
        + "".join(f"  {k}: {json.dumps(v) if k == 'caption' else v};\n" for k, v in rule.items())
        + "}\n"
        for selector, rule in _style().items()
    )
    return {"patterngraph.zip": archive.getvalue(), "patterngraph.grass": "".join(rules).encode()}
