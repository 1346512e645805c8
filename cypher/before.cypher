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
  WHERE $a IN items AND $b IN items
  // Shared: places of two items
  // `a` and `b` are the places of the two items among the pattern's items. A is before B if some
  // itemset starts after the first A, and no later than the last B.
  WITH pattern, holders, [k IN range(0, size(items) - 1) WHERE items[k] = $a] AS a,
    [k IN range(0, size(items) - 1) WHERE items[k] = $b] AS b
  // End: places of two items
  WHERE any(start IN pattern.starts WHERE a[0] < start <= b[-1])
  UNWIND coalesce(holders, [(pattern)<-[:HAS_PATTERN]-(holder) | holder]) AS concept
  WITH DISTINCT concept
  WITH concept WHERE concept.position >= low
  RETURN concept ORDER BY concept.position
}
RETURN concept.id AS id, concept.support AS support, concept
