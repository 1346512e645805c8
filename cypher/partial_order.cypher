// partial_order
// Partial order as a graph
// Its vertices, and the PRECEDES relationships between them.
// $run (text): the name of a run
// $id (text): the id of a concept
// Example: :param run => 'orders'
// Example: :param id => 'c0123456789abcdef'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (concept:PatternGraph {key: run.uid + $id})-[:HAS_VERTEX]->(vertex:PatternGraph)
OPTIONAL MATCH (vertex)-[edge:PRECEDES]->(:PatternGraph)
WITH concept, vertex, edge ORDER BY vertex.position
WITH concept, collect(DISTINCT vertex) AS vertices, collect(edge) AS edges
RETURN concept.id AS id, concept.support AS support, vertices, edges
