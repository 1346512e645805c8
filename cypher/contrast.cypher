// contrast
// Class contrast
// The concepts, or in a run without them the patterns, that best tell the classes apart.
// `class_supports` is in the order of the run's `classes`.
// $run (text): the name of a run on labelled sequences
// $limit (integer, default 10): how many
// Example: :param run => 'orders'
// Example: :param limit => 10
MATCH (run:PatternGraph {key: 'run:' + $run})-[:HAS_CONCEPT|MINED]->(node:PatternGraph)
WHERE node.contrast IS NOT NULL AND (node:Concept OR run.kind <> 'orders')
WITH node ORDER BY node.contrast DESC, node.support DESC, node.position LIMIT $limit
WITH node, COLLECT {
  MATCH (node)-[links:HAS_PATTERN*0..1]->(pattern:Pattern)
  WITH pattern, links[0].selector IS NOT NULL AS is_selector ORDER BY is_selector, pattern.position
  WITH pattern, is_selector, pattern.items AS items, pattern.starts AS starts
  RETURN pattern {.window, .at_start, is_selector,
    events: [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]]}
} AS predicates
RETURN node.id AS id, node.support AS support, node.class_supports AS class_supports,
  node.class AS class, node.p_value AS p_value,
  [p IN predicates WHERE NOT p.is_selector | p.events] AS patterns,
  [p IN predicates WHERE p.is_selector | p.events] AS selectors,
  [p IN predicates | CASE WHEN p.at_start THEN 'at start'
    ELSE coalesce('within ' + toString(p.window), 'anywhere') END] AS placements
