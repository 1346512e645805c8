// pathway_of
// Pathways: the one of a case
// The pathway that a case was given.
// $run (text): the name of a run
// $sequence (text): the id of a case
// Example: :param run => 'orders'
// Example: :param sequence => 'order-1158'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (dataset:PatternGraph)-[:HAS_RUN]->(run)-[:MINED_FROM]->(version:PatternGraph)
MATCH (sequence:PatternGraph)
WHERE sequence.key STARTS WITH dataset.uid + 's' + left($sequence, 100) + ':'
  AND sequence.id = $sequence
MATCH (sequence)<-[link:HAS_SEQUENCE]-(holder) WHERE holder = version
MATCH (run)-[:HAS_PATHWAY]->(pathway:PatternGraph)
WHERE link.position IN pathway.sequences
RETURN pathway.id AS id, pathway.cases AS cases, pathway.name AS caption
