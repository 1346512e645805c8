// patterns_with
// Patterns with items
// The patterns of a run, of any kind, that have all of some items. The most frequent first.
// $run (text): the name of a run
// $items (items): the items
// Example: :param run => 'orders'
// Example: :param items => ['Card declined', 'Shipped']
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(node:PatternGraph)
WHERE all(item IN $items WHERE item IN node.items)
WITH node ORDER BY node.support DESC, node.position
WITH node, node.items AS items, node.starts AS starts
RETURN node.id AS id, node.support AS support, node.probability AS probability,
  [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS pattern,
  CASE WHEN node.at_start THEN 'at start'
    ELSE coalesce('within ' + toString(node.window), 'anywhere') END AS placement
