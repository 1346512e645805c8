"""Writing a run's pathways, and reading them back.

A pathway lists the positions of its sequences. Each sequence is in one list, so the lists grow
with the input alone.
"""

from collections.abc import Sequence
from operator import itemgetter

from patterngraph.analysis.figures import Delay, Division, Group, Ranked, Timing
from patterngraph.store.connection import Connection
from patterngraph.store.shapes.pathways import COUNT, DURATION, IN_LOG, TAIL, WAIT, WORK
from patterngraph.store.transactions.batches import load
from patterngraph.store.transactions.tables import Tables
from patterngraph.store.transactions.writer import Writer
from patterngraph.tables import Row

_PATHWAYS = """
MATCH (run:PatternGraph {key: $uid})
<rows>
CREATE (run)-[:HAS_PATHWAY]->(pathway:PatternGraph:Pathway:PartialOrder {key: $uid + own.id})
SET pathway += own
WITH pathway, described, edges
CALL (pathway, described) {
  UNWIND described AS properties
  CREATE (pathway)-[:HAS_VERTEX]->(vertex:PatternGraph:Vertex)
  SET vertex += properties
  RETURN collect(vertex) AS vertices
}
UNWIND edges AS edge
WITH vertices[edge.ends[0]] AS earlier, vertices[edge.ends[1]] AS later, edge.figures AS figures
CREATE (earlier)-[link:PRECEDES]->(later)
SET link += figures
"""


def write_pathways(writer: Writer, uid: str, division: Division) -> None:
    groups = division.groups
    columns = {
        "own": [_properties(group) | {"position": at} for at, group in enumerate(groups)],
        "described": [*map(_vertices, groups)],
        "edges": [*map(_edges, groups)],
    }
    load(writer, _PATHWAYS, [columns], uid=uid)


def are_whole(connection: Connection, key: str, division: Division) -> bool:
    """Whether the run has as many of each part as it was given."""
    counts = {
        "pathways": len(division.groups),
        "vertices": sum(len(group.vertices) for group in division.groups),
        "edges": sum(len(group.edges) for group in division.groups),
    }
    return connection.read(COUNT, key=key) == [counts]


def division_of(tables: Tables, is_seconds: bool) -> Division:
    columns = tables.whole("pathways")
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return Division(tuple(map(_group, rows)), is_seconds)


def _properties(group: Group) -> Row:
    properties = {
        "id": group.id,
        "name": group.caption,
        "cases": group.cases,
        "support": group.support,
        "explained": group.explained,
        "size": len(group.vertices),
        "sequences": group.members,
        "optional": [*group.optional],
        "optional_shares": [*group.optional.values()],
        "optional_after": [group.follows.get(name, -1) for name in group.optional],
        "repeated": [*group.repeats],
        "repeats": [*group.repeats.values()],
    }
    if timing := group.timing:
        properties |= _named(DURATION, timing.duration)
        properties |= _named(TAIL, timing.tail) if timing.tail else {}
        properties |= {"endings": [*timing.endings], "ending_shares": [*timing.endings.values()]}
    return properties


def _vertices(group: Group) -> list[Row]:
    vertices: list[Row] = []
    for position, items in enumerate(group.vertices):
        vertices.append({"name": ", ".join(items), "items": [*items], "position": position})
        if timing := group.timing:
            vertices[-1] |= {"reached": timing.reached[position]}
            vertices[-1] |= _named(WAIT, timing.waits[position])
            vertices[-1] |= _named(WORK, timing.work[position]) if timing.work else {}
    return vertices


def _edges(group: Group) -> list[Row]:
    edges: list[Row] = [{"ends": [*edge], "figures": {}} for edge in group.edges]
    if timing := group.timing:
        for edge, delay, ranked in zip(edges, timing.delays, timing.ranks, strict=True):
            edge["figures"] = delay._asdict() | _named(IN_LOG, ranked)
    return edges


def _named(names: Sequence[str], values: Sequence[float]) -> Row:
    return dict(zip(names, values, strict=True))


def _group(row: Row) -> Group:
    vertices = sorted(row["vertices"], key=itemgetter("position"))
    edges = sorted(row["edges"], key=itemgetter("ends"))
    timing = None
    if row[DURATION[0]] is not None:
        timing = Timing(
            duration=_delay(row, DURATION),
            delays=[_delay(edge, Delay._fields) for edge in edges],
            ranks=[Ranked(*itemgetter(*IN_LOG)(edge)) for edge in edges],
            reached=[vertex["reached"] for vertex in vertices],
            waits=[_delay(vertex, WAIT) for vertex in vertices],
            tail=_delay(row, TAIL) if vertices else None,
            endings=_named(row["endings"], row["ending_shares"]),
            work=[_delay(vertex, WORK) for vertex in vertices if vertex.get(WORK[0]) is not None],
        )
    places = zip(row["optional"], row["optional_after"], strict=True)
    return Group(
        id=row["id"],
        caption=row["name"],
        vertices=tuple(tuple(vertex["items"]) for vertex in vertices),
        edges=tuple(tuple(edge["ends"]) for edge in edges),
        cases=row["cases"],
        support=row["support"],
        explained=row["explained"],
        optional=_named(row["optional"], row["optional_shares"]),
        follows={name: vertex for name, vertex in places if vertex >= 0},
        repeats=_named(row["repeated"], row["repeats"]),
        timing=timing,
        members=row["sequences"],
    )


def _delay(row: Row, names: Sequence[str]) -> Delay:
    return Delay(*(float(row[name]) for name in names))
