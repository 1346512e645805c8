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
  WHERE $a IN items OR $b IN items
  // Shared: places of two items
  // `a` and `b` are the places of the two items among the pattern's items. A is before B if some
  // itemset starts after the first A, and no later than the last B.
  WITH pattern, holders, [k IN range(0, size(items) - 1) WHERE items[k] = $a] AS a,
    [k IN range(0, size(items) - 1) WHERE items[k] = $b] AS b
  // End: places of two items
  WITH pattern, holders, a, b, size(a) > 0 AS has_a, size(b) > 0 AS has_b
  WITH pattern, holders, has_a, has_b, has_a AND has_b AND any(start IN pattern.starts
    WHERE a[0] < start <= b[-1] OR b[0] < start <= a[-1]) AS orders_them
  UNWIND coalesce(holders, [(pattern)<-[:HAS_PATTERN]-(holder) | holder]) AS concept
  WITH concept, max(has_a) AS has_a, max(has_b) AS has_b, max(orders_them) AS is_ordered
  WHERE has_a AND has_b AND NOT is_ordered AND concept.position >= low
  RETURN concept ORDER BY concept.position
}
RETURN concept.id AS id, concept.support AS support, concept
