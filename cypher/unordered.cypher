// unordered
// Search: A and B unordered
// Partial orders with A and B unordered.
// Both occur, and no path has one before the other.
// $run (text): the name of a run
// $a (item): one item
// $b (item): another item, or the same
// Example: :param run => 'orders'
// Example: :param a => 'Card charged'
// Example: :param b => 'Stock checked'
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(pattern:PatternGraph)
WITH pattern, pattern.items AS items
WHERE $a IN items OR $b IN items
// Shared: places of two items
// `a` and `b` are the places of the two items among the pattern's items. A is before B if some
// itemset starts after the first A, and no later than the last B.
WITH pattern, [k IN range(0, size(items) - 1) WHERE items[k] = $a] AS a,
  [k IN range(0, size(items) - 1) WHERE items[k] = $b] AS b
// End: places of two items
WITH pattern, a, b, size(a) > 0 AS has_a, size(b) > 0 AS has_b
WITH pattern, has_a, has_b, has_a AND has_b AND any(start IN pattern.starts
  WHERE a[0] < start <= b[-1] OR b[0] < start <= a[-1]) AS orders_them
MATCH (pattern)<-[:HAS_PATTERN]-(concept)
WITH concept, max(has_a) AS has_a, max(has_b) AS has_b, max(orders_them) AS is_ordered
WHERE has_a AND has_b AND NOT is_ordered
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
