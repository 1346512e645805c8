"""A second set of links to a large dataset's sequences, which is kept ready for the next append.

A version that a run has seen must stay whole, so its successor needs a link of its own to every
sequence. Making those takes long for a large dataset. So the job that stores the run makes them, as
a `Spare`. It reuses those of the version that its run has just let go of, and mends what differs.
"""

from functools import partial

from patterngraph.errors import ServerError
from patterngraph.progress import note, stage
from patterngraph.store.changes.drafts import Change
from patterngraph.store.shapes import version
from patterngraph.store.transactions.batches import BATCH, load, split

LARGE = 100_000  # sequences. The links of fewer are copied within the append.

_LARGE = """
MATCH (dataset:PatternGraph {key: 'dataset:' + $name})-[:CURRENT]->(current:PatternGraph)
WHERE current.sequences >= $large
"""
_IS_LARGE = f"{_LARGE} RETURN current.uid"
_NEEDS_ONE = _LARGE + "AND EXISTS { (current)<-[:MINED_FROM]-(:PatternGraph&Run) }"
_REUSE = f"""{_NEEDS_ONE} AND NOT EXISTS {{ (dataset)-[:HAS_SPARE]->() }}
MATCH (dataset)-[link:HAS_VERSION]->(old:PatternGraph&Version)
WHERE old.is_shaped IS NULL AND NOT EXISTS {{ (old)<-[:MINED_FROM]-(:PatternGraph&Run) }}
  AND size(labels(old)) = 2 AND COUNT {{ (old)--() }} = 1 + old.sequences + old.items
WITH dataset, link, old LIMIT 1
DELETE link
REMOVE old:Version
WITH dataset, old, left(replace(randomUUID(), '-', ''), 12) AS uid
SET old:Spare, old = {{key: uid, uid: uid, name: 'spare'}}
CREATE (dataset)-[:HAS_SPARE]->(old)
"""
_STATE = f"""{_NEEDS_ONE}
OPTIONAL MATCH (dataset)-[:HAS_SPARE]->(spare:PatternGraph)
RETURN current.uid AS current, spare.uid AS spare, spare.mirrors AS mirrors
"""
_READY = """
MATCH (:PatternGraph {key: $version})<-[:CURRENT]-()-[:HAS_SPARE]->(spare:PatternGraph)
WHERE spare.mirrors = $version
RETURN spare.uid AS uid
"""
_RELEASE = """
MATCH (spare:PatternGraph {key: $uid})
OPTIONAL MATCH (spare)<-[link:HAS_SPARE]-(:PatternGraph)
DELETE link
REMOVE spare:Spare, spare.mirrors SET spare:Draft
"""
_PUBLISH = """
MATCH (dataset:PatternGraph {key: 'dataset:' + $name}), (spare:PatternGraph {key: $uid})
REMOVE spare:Draft SET spare:Spare, spare.name = 'spare', spare.mirrors = $current
CREATE (dataset)-[:HAS_SPARE]->(spare)
"""
# The members of one that the other lacks, or has with other properties on the link.
_DIFFERING = f"""
MATCH (other:PatternGraph {{key: $other}})
MATCH (:PatternGraph {{key: $key}})-[link:{version.MEMBERS}]->(node:PatternGraph)
WHERE $is_empty OR NOT EXISTS {{
  (node)<-[same:{version.MEMBERS}]-(holder)
  WHERE holder = other AND properties(same) = properties(link) }}
RETURN collect(node.key) AS key
"""
_COPY = f"""
MATCH (source:PatternGraph {{key: $source}}), (draft:PatternGraph {{key: $draft}})
<rows>
MATCH (node:PatternGraph {{key: key}})<-[link:{version.MEMBERS}]-(holder) WHERE holder = source
CREATE (draft)-[copy:$(type(link))]->(node) SET copy = properties(link)
"""


def keep_spare(change: Change, name: str) -> None:
    """For a change that stores a run of the dataset."""

    def reuse() -> None:
        change.publish(_REUSE, name=name, large=LARGE)
        if any(row["mirrors"] != row["current"] for row in change.ask(_STATE, **given)):
            change.sequels.append(partial(_make_spare, name=name))

    given = {"name": name, "large": LARGE}
    if change.ask(_IS_LARGE, **given):
        change.last_steps.append(reuse)


def copy_of(change: Change, uid: str) -> str:
    """The uid of a draft that has the same members as the dataset's current version."""
    for spare in change.ask(_READY, version=uid):
        change.publish(_RELEASE, uid=spare["uid"])
        return str(spare["uid"])
    _mirror(change, uid, draft := change.draft(), is_empty=True)
    return draft


def _make_spare(change: Change, name: str) -> None:
    for state in change.ask(_STATE, name=name, large=LARGE):
        if state["mirrors"] == state["current"]:
            return
        try:
            uid = state["spare"] or change.draft()
            change.writer.write(_RELEASE, uid=uid)
            _mirror(change, state["current"], uid, is_empty=not state["spare"])
        except ServerError as error:  # such as a quota
            note(f"The run is stored, but the next append to {name!r} will be slower. {error}")
        else:
            change.publish(_PUBLISH, name=name, uid=uid, current=state["current"])


def _mirror(change: Change, source: str, draft: str, is_empty: bool) -> None:
    read = partial(change.connection.read, _DIFFERING, is_empty=is_empty)
    (surplus,), (missing,) = read(key=draft, other=source), read(key=source, other=draft)
    with stage("Preparing for appends", len(surplus["key"]) + len(missing["key"])) as advance:
        load(change.writer, version.DELETE_MEMBERS, split(surplus), advance, 1, draft=draft)
        load(change.writer, _COPY, split(missing, BATCH), advance, source=source, draft=draft)
