// with_items
// Search: by items
// Partial orders with all of some items.
// $run (text): the name of a run
// $items (items): the items
// Example: :param run => 'orders'
// Example: :param items => ['Backordered', 'Shipped']
MATCH (run:PatternGraph {key: 'run:' + $run})
UNWIND $items AS item
CALL (run, item) {
  MATCH (run)-[:MINED]->(pattern:PatternGraph) WHERE item IN pattern.items
  MATCH (pattern)<-[:HAS_PATTERN]-(concept)
  RETURN DISTINCT concept
}
WITH concept, count(*) AS found WHERE found = size($items)
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
