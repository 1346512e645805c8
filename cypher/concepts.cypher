// concepts
// Concepts in full
// The fields of a JSON Lines export but for `sequences`, in the order of the ids given.
// $run (text): the name of a run
// $ids (texts): the ids of concepts
// Example: :param run => 'orders'
// Example: :param ids => ['c0123456789abcdef']
MATCH (run:PatternGraph {key: 'run:' + $run})
UNWIND $ids AS id
MATCH (concept:PatternGraph {key: run.uid + id})
WHERE concept:Concept
WITH id, concept, COLLECT {
  MATCH (concept)-[link:HAS_PATTERN]->(pattern:PatternGraph)
  WITH pattern, link.selector IS NOT NULL AS is_selector ORDER BY is_selector, pattern.position
  WITH pattern, is_selector, pattern.items AS items, pattern.starts AS starts
  RETURN pattern {.window, .at_start, is_selector,
    events: [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]]}
} AS predicates
RETURN id, concept.support AS support, concept:ValidPair AS valid_pair,
  COLLECT {
    MATCH (concept)-[:HAS_PREDECESSOR]->(predecessor:PatternGraph)
    RETURN predecessor.id ORDER BY predecessor.position
  } AS predecessors,
  [p IN predicates WHERE NOT p.is_selector | p.events] AS patterns,
  COLLECT {
    MATCH (concept)-[:HAS_VERTEX]->(vertex:PatternGraph)
    RETURN vertex.items ORDER BY vertex.position
  } AS vertices,
  COLLECT {
    MATCH (concept)-[:HAS_VERTEX]->(earlier:PatternGraph)-[:PRECEDES]->(later:PatternGraph)
    RETURN [earlier.position, later.position] AS edge ORDER BY edge
  } AS edges,
  [p IN predicates WHERE p.is_selector | p.events] AS selectors,
  [p IN predicates | CASE WHEN p.at_start THEN 'at start'
    ELSE coalesce('within ' + toString(p.window), 'anywhere') END] AS placements,
  concept.class_supports AS class_supports, concept.class AS class, concept.p_value AS p_value
