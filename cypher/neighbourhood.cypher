// neighbourhood
// Lattice: neighbourhood
// The concept with its immediate predecessors and successors.
// $run (text): the name of a run
// $id (text): the id of a concept
// Example: :param run => 'orders'
// Example: :param id => 'c0123456789abcdef'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (start:PatternGraph {key: run.uid + $id})
MATCH (start)-[:HAS_PREDECESSOR*0..1]-(concept:PatternGraph)
RETURN concept.id AS id, concept.support AS support,
  ['successor', 'self', 'predecessor'][sign(concept.support - start.support) + 1] AS relation, concept
ORDER BY concept.position
