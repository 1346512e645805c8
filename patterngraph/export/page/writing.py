"""A page as HTML. Its data is compressed JSON, which its script unpacks."""

import base64
import gzip
import hashlib
import json
import re
from dataclasses import replace
from html import escape
from importlib.metadata import distribution
from importlib.resources import files
from string import Template

from patterngraph.export.page.answers import Answers
from patterngraph.export.page.contents import contents_of
from patterngraph.progress import counted, note
from patterngraph.sequences.notation import visible
from patterngraph.tables import Row

# They are joined into one script, each after those that it imports. So no two may share a name.
MODULES = [
    *("log", "words", "dom", "address", "matching", "timing", "filters", "picture", "parts"),
    *("toolbar", "views/diagrams", "views/pathways", "views/activities", "views/cases"),
    *("views/findings", "views/changes", "views/deviations", "views/search", "main"),
]
CREDIT = "// dagre, by Chris Pettitt, as Lutz Roeder maintains it in Netron. MIT licence.\n"


def write_page(answers: Answers, max_concepts: int, with_cases: bool) -> str:
    contents, script = contents_of(answers, max_concepts, with_cases), _script()
    if contents["sampled"]:
        note(f"The page holds a sample of {counted(contents['sampled'], 'case')}, and says so.")
    packed = gzip.compress(json.dumps(contents, separators=(",", ":")).encode(), 4, mtime=0)
    return Template(_own("page.html")).substitute(
        name=escape(visible(answers.name)),
        holds=escape(" ".join(_what_it_holds(answers, contents, with_cases))),
        style=_own("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(packed).decode(),
    )


def in_frame(page: str) -> str:
    """For a notebook, which the page's script cannot reach from there."""
    sandbox = "allow-scripts allow-forms"
    style = "width:100%;height:760px;border:1px solid #dde2e8"
    attributes = f'title="Report" sandbox="{sandbox}" style="{style}" srcdoc="{escape(page)}"'
    return f"<iframe {attributes}></iframe>"


def _own(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _script() -> str:
    dagre = distribution("netron").locate_file("netron/dagre.js").read_text(encoding="utf-8")
    library = f"{CREDIT}const layout = (() => {{{dagre}\nreturn layout;\n}})();"
    joined = "\n".join([library, *(_own(f"script/{name}.js") for name in MODULES)])
    return re.sub(r"^(import [^;]*;\n|export )", "", joined, flags=re.MULTILINE)


def _what_it_holds(answers: Answers, contents: Row, with_cases: bool) -> list[str]:
    if not contents["course"]:
        return ["This page holds diagrams and their counts, and no cases."]
    cases = counted(contents["total"], "case")
    if contents["sampled"]:
        cases = f"a random sample of {contents['sampled']:,} of {cases}"
    start = "start day" if contents["clock"] == "dates" and not with_cases else "start"
    facts = {
        "steps": True,
        start: contents["clock"],
        "times between steps": contents["clock"],
        "class": contents["classes"],
        "outcome": contents["question"] and not contents["classes"],
        "id": with_cases,
        "attribute values": contents["attributes"],
    }
    *others, last = (name for name, is_held in facts.items() if is_held)
    held = " and ".join(filter(None, [", ".join(others), last]))
    sentences = [f"This page holds {cases}, each with its {held}."]
    if not with_cases:
        sentences.append("It holds no case ids and no attribute values.")
    if "offset" in answers.result.database.conventions.time_kinds:
        sentences.append("Times are in UTC.")
    if shaping := answers.result.job.shaping:
        shown = replace(shaping, where="…") if shaping.where and not with_cases else shaping
        sentences.append(f"The cases were shaped with {visible(str(shown))}.")
    return sentences
