// Search: A and B unordered
// Partial orders with A and B unordered.
// Both occur, and no path has one before the other.
// $run (text): the name of a run
// $a (item): one item
// $b (item): another item, or the same
// Example: :param {run: 'orders', a: 'Card charged', b: 'Stock checked'}
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(pattern:PatternGraph)
WITH pattern, pattern.items AS items
WITH pattern, items, $a IN items AS has_a, $b IN items AS has_b
WHERE has_a OR has_b
WITH pattern, has_a, has_b, has_a AND has_b AND any(start IN pattern.starts
  WHERE $a IN items[..start] AND $b IN items[start..]
     OR $b IN items[..start] AND $a IN items[start..]) AS orders_them
MATCH (pattern)<-[:HAS_PATTERN]-(concept)
WITH concept, max(has_a) AS has_a, max(has_b) AS has_b, max(orders_them) AS is_ordered
WHERE has_a AND has_b AND NOT is_ordered
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
