// before
// Search: A before B
// Partial orders with A before B.
// Some path has A on an earlier vertex than B.
// $run (text): the name of a run
// $a (item): one item
// $b (item): another item, or the same
// Example: :param run => 'orders'
// Example: :param a => 'Card declined'
// Example: :param b => 'Shipped'
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(pattern:PatternGraph)
WITH pattern, pattern.items AS items
WHERE $a IN items AND $b IN items
// Shared: places of two items
// `a` and `b` are the places of the two items among the pattern's items. A is before B if some
// itemset starts after the first A, and no later than the last B.
WITH pattern, [k IN range(0, size(items) - 1) WHERE items[k] = $a] AS a,
  [k IN range(0, size(items) - 1) WHERE items[k] = $b] AS b
// End: places of two items
WHERE any(start IN pattern.starts WHERE a[0] < start <= b[-1])
MATCH (pattern)<-[:HAS_PATTERN]-(concept)
WITH DISTINCT concept
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
