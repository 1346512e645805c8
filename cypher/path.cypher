// path
// Lattice: path between two concepts
// A shortest path between two concepts.
// It goes one way if one is a predecessor of the other, and else up and down as needed.
// There are no rows if no links join them.
// $run (text): the name of a run
// $id (text): the id of a concept
// $other (text): the id of another concept
// Example: :param run => 'orders'
// Example: :param id => 'c0123456789abcdef'
// Example: :param other => 'cfedcba9876543210'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (start:PatternGraph {key: run.uid + $id})
MATCH (other:PatternGraph {key: run.uid + $other})
CALL (start, other) {
  MATCH path = shortestPath((start)-[:HAS_PREDECESSOR*0..]->(other)) RETURN path, 0 AS rank
  UNION ALL
  MATCH path = shortestPath((start)<-[:HAS_PREDECESSOR*0..]-(other)) RETURN path, 0 AS rank
  UNION ALL
  MATCH path = shortestPath((start)-[:HAS_PREDECESSOR*0..]-(other)) RETURN path, 1 AS rank
}
WITH nodes(path) AS concepts ORDER BY rank LIMIT 1
UNWIND range(0, size(concepts) - 1) AS step
WITH step, concepts[step] AS concept
RETURN step, concept.id AS id, concept.support AS support, concept
ORDER BY step
