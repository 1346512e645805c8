// Search: A before B
// Partial orders with A before B.
// Some path has A on an earlier vertex than B.
// $run (text): the name of a run
// $a (item): one item
// $b (item): another item, or the same
// Example: :param {run: 'orders', a: 'Card declined', b: 'Shipped'}
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(pattern:PatternGraph)
WITH pattern, pattern.items AS items
WHERE $a IN items AND $b IN items
  AND any(start IN pattern.starts WHERE $a IN items[..start] AND $b IN items[start..])
MATCH (pattern)<-[:HAS_PATTERN]-(concept)
WITH DISTINCT concept
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
