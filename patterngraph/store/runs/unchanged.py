"""Keeping a stored run when mining it again would write the very same graph.

A scheduled job often finds its data unchanged. The result depends only on the data, the job and the
release, so there is then nothing to write, unless somebody has cut into the stored run.
"""

from patterngraph.pipeline.result import OrdersResult, Result
from patterngraph.store.catalog import find_run
from patterngraph.store.transactions.drafts import Change
from patterngraph.tables import Row

_COUNT = """
MATCH (run:PatternGraph {key: 'run:' + $name})
OPTIONAL MATCH (run)-[:HAS_CONCEPT]->(concept:PatternGraph)
WITH run, [
  sum(COUNT { (concept)-[:HAS_PREDECESSOR|HAS_PATTERN|HAS_VERTEX]->() }),
  sum(COUNT { (concept)-[:HAS_VERTEX]->()-[:PRECEDES]->() }),
  sum(COUNT { (concept)<-[:ADMITS]-()<-[:HAS_CHECK]-() })] AS counts
RETURN [COUNT { (run)-[:MINED|HAS_ALPHABET|HAS_GENERATOR]->() }] + counts AS counts
"""
_RENEW = "MATCH (run:PatternGraph {key: 'run:' + $name}) SET run.created = datetime()"


def renew(change: Change, name: str, result: Result, version: str, facts: Row) -> bool:
    """If the run of that name is this result and is whole, date it anew and return True."""
    if result.job.exploration and result.job.exploration.has_own_parts:
        return False  # their code may have changed
    if result.job.fitting:
        return False  # its last digits depend on the machine
    run = find_run(change.connection, name)
    if run is None or run["version"]["uid"] != version or not facts.items() <= run.items():
        return False
    counts = [len(result.patterns), 0, 0, 0]
    if isinstance(result, OrdersResult):
        lattice, orders = result.lattice, result.orders
        links = sum(len(r.values) for r in (lattice.predecessors, lattice.intents, orders.vertices))
        n_nodes = (
            len(result.patterns) + 1 + len(result.generators.concepts if result.generators else ())
        )
        counts = [n_nodes, links, len(orders.edges.values), len(lattice)]
    if change.connection.read(_COUNT, name=name)[0]["counts"] != counts:
        return False
    change.publish(_RENEW, name=name)
    return True
