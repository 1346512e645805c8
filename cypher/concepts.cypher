// Concepts in full
// The fields of a JSON Lines export but for `sequences`, in the order of the ids given.
// $run (text): the name of a run
// $ids (texts): the ids of concepts
// Example: :param {run: 'orders', ids: ['c0123456789abcdef']}
MATCH (run:PatternGraph {key: 'run:' + $run})
UNWIND $ids AS id
MATCH (concept:PatternGraph {key: run.uid + id})
WHERE concept:Concept
RETURN id, concept.support AS support, concept:ValidPair AS valid_pair,
  COLLECT {
    MATCH (concept)-[:HAS_PREDECESSOR]->(predecessor:PatternGraph)
    RETURN predecessor.id ORDER BY predecessor.position
  } AS predecessors,
  COLLECT {
    MATCH (concept)-[:HAS_PATTERN]->(pattern:PatternGraph)
    WITH pattern.items AS items, pattern.starts AS starts ORDER BY pattern.position
    RETURN [k IN range(1, size(starts) - 1) | items[starts[k - 1]..starts[k]]]
  } AS patterns,
  COLLECT {
    MATCH (concept)-[:HAS_VERTEX]->(vertex:PatternGraph)
    RETURN vertex.items ORDER BY vertex.position
  } AS vertices,
  COLLECT {
    MATCH (concept)-[:HAS_VERTEX]->(earlier:PatternGraph)-[:PRECEDES]->(later:PatternGraph)
    RETURN [earlier.position, later.position] AS edge ORDER BY edge
  } AS edges,
  concept.class_supports AS class_supports, concept.class AS class, concept.p_value AS p_value
