// roots
// Lattice: roots
// The most general concepts: they have no predecessor.
// $run (text): the name of a run
// Example: :param run => 'orders'
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_CHECK]->()-[:ADMITS]->(concept:PatternGraph)
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
