// patterns
// Patterns
// The patterns of a run, of any kind. The most frequent first.
// $run (text): the name of a run
// Example: :param run => 'orders'
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(node:PatternGraph)
WITH node ORDER BY node.support DESC, node.position
WITH node, node.items AS items, node.starts AS starts
RETURN node.id AS id, node.support AS support, node.probability AS probability,
  [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS pattern,
  node.class_supports AS class_supports, node.class AS class, node.p_value AS p_value,
  CASE WHEN node.at_start THEN 'at start'
    ELSE coalesce('within ' + toString(node.window), 'anywhere') END AS placement
