// descendants
// Lattice: descendants
// All successors of a concept.
// Every concept that is more specific.
// $run (text): the name of a run
// $id (text): the id of a concept
// Example: :param run => 'orders'
// Example: :param id => 'c0123456789abcdef'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (start:PatternGraph {key: run.uid + $id})
MATCH (start)<-[:HAS_PREDECESSOR*]-(concept:PatternGraph)
WITH DISTINCT concept
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
