// top_by_size
// Search: largest
// The largest partial orders.
// Size is the number of vertices. Among equals the more frequent comes first.
// $run (text): the name of a run
// $limit (integer, default 10): how many
// Example: :param run => 'orders'
// Example: :param limit => 10
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_CONCEPT]->(concept:PatternGraph)
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.size DESC, concept.position
LIMIT $limit
