// leaves
// Lattice: leaves
// The most specific concepts: they have no successor.
// $run (text): the name of a run
// Example: :param run => 'orders'
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_CONCEPT]->(concept:PatternGraph)
WHERE NOT EXISTS { (concept)<-[:HAS_PREDECESSOR]-() }
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
