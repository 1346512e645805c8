// Closed sequences
// Closed sequences of a run.
// The most frequent first.
// $run (text): the name of a run
// Example: :param {run: 'orders'}
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(node:PatternGraph)
WITH node, node.items AS items, node.starts AS starts
RETURN node.id AS id, node.support AS support,
  [k IN range(1, size(starts) - 1) | items[starts[k - 1]..starts[k]]] AS pattern
ORDER BY support DESC, node.position
