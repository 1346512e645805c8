// pathway_sequences
// Pathways: the cases of one
// The cases that a pathway was given.
// Others may be compatible with it too, but another pathway explains those better.
// $run (text): the name of a run
// $pathway (text): the id of a pathway, or 'rest'
// Example: :param run => 'orders'
// Example: :param pathway => 'wcc83346cbe4ae70f'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (pathway:PatternGraph {key: run.uid + $pathway})
// Neo4j searches a copied list by hashing, and a stored one from end to end.
CALL (pathway) {
  RETURN collect([position IN pathway.sequences | position])[0] AS listed
}
MATCH (run)-[:MINED_FROM]->(:PatternGraph)-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
WHERE link.position IN listed
WITH sequence ORDER BY link.position
WITH sequence, sequence.items AS items, sequence.starts AS starts
RETURN sequence.id AS id,
  [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS events,
  sequence.label AS label, coalesce(sequence.weight, 1) AS weight,
  sequence.overlap_counts AS overlaps
