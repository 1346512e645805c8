// Pathways: the one of a case
// The pathway that a case was given.
// $run (text): the name of a run
// $sequence (text): the id of a case
// Example: :param {run: 'orders', sequence: 'order-1158'}
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (run)-[:MINED_FROM]->(:PatternGraph)-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
WHERE sequence.id = $sequence
MATCH (run)-[:HAS_PATHWAY]->(pathway:PatternGraph)
WHERE link.position IN pathway.sequences
RETURN pathway.id AS id, pathway.cases AS cases, pathway.name AS caption
