"""Linking the nodes of a run's cases to its pathways and concepts, and undoing that."""

from collections.abc import Sequence

from patterngraph.errors import InputError, NotFoundError
from patterngraph.progress import counted, note, warn
from patterngraph.store.catalog import absent_concepts, require_run
from patterngraph.store.changes.drafts import Change, make_change
from patterngraph.store.connection import Connection
from patterngraph.store.runs.case_nodes import Target, examples
from patterngraph.store.runs.links import Link, Linked, links_of, record_links, renew_links
from patterngraph.store.transactions.consistent import surely
from patterngraph.tables import Row

SHOWN = 3  # ids in a message


def link(connection: Connection, name: str, to: str | None, concepts: Sequence[str]) -> Row:
    run = surely(f"Run {name!r}", lambda: require_run(connection, name))
    return _report(run, make_change(connection, lambda change: _link(change, name, to, concepts)))


def unlink(connection: Connection, name: str, to: str | None, concepts: Sequence[str]) -> None:
    surely(f"Run {name!r}", lambda: require_run(connection, name))
    make_change(connection, lambda change: _unlink(change, name, to, concepts))
    what = counted(len({*concepts}), "concept") + " of " if concepts else ""
    note(f"There are now no links{f' from {to}' if to else ''} to {what}run {name!r}.")


def _link(change: Change, name: str, to: str | None, concepts: Sequence[str]) -> Linked:
    run, target = require_run(change.connection, name), _target(change, to)
    _require_linkable(change.connection, run, target, concepts)
    links = dict(links_of(run.get("links", ())))
    links[target] = tuple(dict.fromkeys([*links.get(target, ()), *concepts]))
    record_links(change, run["name"], [Link(*each) for each in links.items()])
    linked = renew_links(change, run["name"])[[*links].index(target)]
    if not linked.nodes.of_case:
        raise _no_match(change, linked)
    return linked


def _unlink(change: Change, name: str, to: str | None, concepts: Sequence[str]) -> None:
    run, target = require_run(change.connection, name), _target(change, to)
    links = links_of(run.get("links", ()))
    chosen = [each for each in links if to is None or each.target == target]
    if links and not chosen:
        targets = ", ".join(str(each.target) for each in links)
        raise NotFoundError(f"Run {name!r} is not linked to {to}, but to: {targets}")
    if unknown := {*concepts} - {id for each in chosen for id in each.concepts}:
        raise NotFoundError(f"Run {name!r} has no link to concept {min(unknown)!r}.")
    kept = [each for each in links if each not in chosen]
    for each in chosen if concepts else ():
        kept.append(Link(each.target, tuple(id for id in each.concepts if id not in concepts)))
    record_links(change, run["name"], kept)
    renew_links(change, run["name"])


def _target(change: Change, to: str | None) -> Target:
    """Backticks may enclose a label or a property, as in Cypher."""
    if to is None or to == str(Target()):
        return Target()
    label, _, name = to.removeprefix(":").partition("`." if to.startswith(("`", ":`")) else ".")
    target = Target(label.strip().strip("`"), name.strip().strip("`"))
    if not all(target):
        raise InputError(f"Write --to as Label.property, such as Customer.id, not {to!r}.")
    is_ours = target == Target("Sequence", "id") and not examples(change, target)["count"]
    return Target() if is_ours else target


def _require_linkable(
    connection: Connection, run: Row, target: Target, concepts: Sequence[str]
) -> None:
    name = run["name"]
    for id in absent_concepts(connection, run, concepts):
        raise NotFoundError(f"Run {name!r} has no concept {id!r}. Pathways need no --concept.")
    if not (run.get("pathways") or concepts):
        advice = "Name concepts with --concept, or make" if run["concepts"] else "Make"
        raise InputError(f"Run {name!r} has no pathways. {advice} a run with: patterngraph mine")
    if target.label and not run["version"]["has_case_ids"]:
        raise InputError(f"The cases of run {name!r} have no ids to find your nodes by.")


def _no_match(change: Change, linked: Linked) -> InputError:
    target = linked.link.target
    found = examples(change, target)
    if not found["count"]:
        cause = f"No node of yours has the label {target.label!r}."
    elif not found["ids"]:
        names = ", ".join(sorted(found["names"])) or "none"
        cause = (
            f"{target.label} nodes have no {target.property!r}. One has the properties: {names}."
        )
    else:
        ours, theirs = _listed(linked.nodes.unmatched), _listed(found["ids"])
        cause = f"No case has the id of a node. Cases have {ours}, and {target} has {theirs}."
    return InputError(f"{cause} Nothing was changed.")


def _report(run: Row, linked: Linked) -> Row:
    (target, concepts), nodes = linked.link, linked.nodes
    followed = ["their pathways"] if run.get("pathways") else []
    followed += [counted(len(concepts), "concept")] if concepts else []
    note(
        f"Linked {counted(len(nodes.of_case), 'case')} from {counted(len(nodes.ids), 'node')} "
        f"({target}) to {' and '.join(followed)}, with FOLLOWS."
    )
    if unmatched := nodes.unmatched:
        warn(f"Found no node for {counted(len(unmatched), 'case')}, such as {_listed(unmatched)}.")
    return {
        "run": run["name"],
        "to": str(target),
        "concepts": [*concepts],
        "cases": len(nodes.of_case),
        "nodes": len(nodes.ids),
        "relationships": linked.n_relationships,
        "unmatched": len(unmatched),
    }


def _listed(ids: Sequence[object]) -> str:
    return ", ".join(map(repr, ids[:SHOWN]))
