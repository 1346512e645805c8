// in_range
// Search: by support, size and paths
// Partial orders by support, size and number of paths.
// Size is the number of vertices. Bounds are inclusive, and null is no bound.
// $run (text): the name of a run
// $min_support (integer, default null): the least support
// $max_support (integer, default null): the most support
// $min_size (integer, default null): the fewest vertices
// $max_size (integer, default null): the most vertices
// $min_paths (integer, default null): the fewest paths from a source to a sink
// $max_paths (integer, default null): the most paths from a source to a sink
// Example: :param run => 'orders'
// Example: :param min_support => 100
// Example: :param max_support => null
// Example: :param min_size => 5
// Example: :param max_size => null
// Example: :param min_paths => 2
// Example: :param max_paths => null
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
  UNWIND CASE WHEN high IS NULL THEN [(run)-[:HAS_CONCEPT]->(own:PatternGraph) | own] ELSE concepts END
    AS concept
  WITH concept
  WHERE coalesce($min_support <= concept.support, true) AND coalesce(concept.support <= $max_support, true)
    AND coalesce($min_size <= concept.size, true) AND coalesce(concept.size <= $max_size, true)
    AND coalesce($min_paths <= concept.paths, true) AND coalesce(concept.paths <= $max_paths, true)
    AND concept.position >= low
  RETURN concept ORDER BY concept.position
}
RETURN concept.id AS id, concept.support AS support, concept.paths AS paths, concept
