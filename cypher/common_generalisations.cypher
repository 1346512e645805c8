// common_generalisations
// Lattice: common generalisations
// Most specific common generalisations of two concepts.
// The lowest concepts that are, or are predecessors of, both.
// $run (text): the name of a run
// $id (text): the id of a concept
// $other (text): the id of another concept
// Example: :param run => 'orders'
// Example: :param id => 'c0123456789abcdef'
// Example: :param other => 'cfedcba9876543210'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (start:PatternGraph {key: run.uid + $id})
MATCH (other:PatternGraph {key: run.uid + $other})
UNWIND [start, other] AS each
CALL (each) { MATCH (each)-[:HAS_PREDECESSOR*0..]->(concept) RETURN DISTINCT concept }
WITH concept, count(*) AS reached WHERE reached = 2
WITH collect(concept) AS common
UNWIND common AS concept
WITH concept WHERE NOT EXISTS { (concept)<-[:HAS_PREDECESSOR]-(nearer) WHERE nearer IN common }
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
