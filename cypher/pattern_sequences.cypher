// Sequences of patterns
// Sequences that contain all of some patterns.
// The patterns need not be closed or frequent. A run's limits on gaps do not apply here.
// $run (text): the name of a run
// $patterns (sequences): each is a list of events, and an event is an item or a list of items
// Example: :param {run: 'orders', patterns: [['Card declined', 'Shipped'], ['Stock checked']]}
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (run)-[:MINED_FROM]->(:PatternGraph)-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
WITH link, sequence, sequence.items AS items, sequence.starts AS starts
WITH link, sequence, [k IN range(1, size(starts) - 1) | items[starts[k - 1]..starts[k]]] AS events
WHERE all(pattern IN $patterns WHERE size(pattern) = reduce(found = 0, event IN events |
  CASE WHEN all(item IN [] + pattern[found] WHERE item IN event) THEN found + 1 ELSE found END))
RETURN sequence.id AS id, events, sequence.label AS label
ORDER BY link.position
