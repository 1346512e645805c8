// Lattice: roots
// The most general concepts: they have no predecessor.
// $run (text): the name of a run
// Example: :param {run: 'orders'}
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_BRANCH]->(concept:PatternGraph)
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
