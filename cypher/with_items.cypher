// with_items
// Search: by items
// Partial orders with all of some items.
// $run (text): the name of a run
// $items (items): the items
// Example: :param run => 'orders'
// Example: :param items => ['Backordered', 'Shipped']
MATCH (run:PatternGraph {key: 'run:' + $run})
// Shared: bands
// The run is searched in bands of positions, so that the first rows come before the rest is read.
UNWIND [[0, 300], [300, 3000], [3000, null]] AS band
WITH run, band[0] AS low, band[1] AS high
// End: bands
CALL (run, low, high) {
  // Shared: first concepts
  // `concepts` has those of the band, unless it is the last. A check comes after the one above it.
  WITH *, COLLECT {
    WITH * WHERE high IS NOT NULL
    MATCH (run) (()-[:HAS_CHECK]->(check) WHERE EXISTS {
      (check)-[:ADMITS]->(own) WHERE own.position < high })+ ()-[:ADMITS]->(concept)
    WHERE concept.position >= low
    RETURN concept
  } AS concepts
  // End: first concepts
  // Shared: patterns of a band
  // Each `pattern` comes with the `holders` that have it in their intent, if those are at hand.
  CALL (run, high, concepts) {
    UNWIND concepts AS concept
    MATCH (concept)-[:HAS_PATTERN]->(pattern:PatternGraph)
    RETURN pattern, collect(concept) AS holders
    UNION ALL
    WITH * WHERE high IS NULL
    MATCH (run)-[:MINED]->(pattern:PatternGraph)
    RETURN pattern, null AS holders
  }
  // End: patterns of a band
  WITH pattern, holders, pattern.items AS items
  UNWIND [k IN range(0, size($items) - 1) WHERE $items[k] IN items] AS k
  UNWIND coalesce(holders, [(pattern)<-[:HAS_PATTERN]-(holder) | holder]) AS concept
  WITH concept, count(DISTINCT k) AS found
  WHERE found = size($items) AND concept.position >= low
  RETURN concept ORDER BY concept.position
}
RETURN concept.id AS id, concept.support AS support, concept
