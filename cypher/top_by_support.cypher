// top_by_support
// Search: most frequent
// The most frequent partial orders.
// $run (text): the name of a run
// $limit (integer, default 10): how many
// Example: :param run => 'orders'
// Example: :param limit => 10
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_CONCEPT]->(concept:PatternGraph)
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
LIMIT $limit
