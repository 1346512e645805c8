// Sequences of a concept
// Sequences that support a concept.
// They come from the version of the dataset that the run saw. In a run that was built from
// another miner's results, patterns list their sequences, and those have no events.
// $run (text): the name of a run
// $id (text): the id of a concept
// Example: :param {run: 'orders', id: 'c0123456789abcdef'}
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (:PatternGraph {key: run.uid + $id})-[:HAS_PATTERN]->(pattern:PatternGraph)
WITH run, pattern.items AS items, pattern.starts AS starts, pattern.sequences AS listed
WITH run, collect(listed) AS lists,
  collect([k IN range(1, size(starts) - 1) | items[starts[k - 1]..starts[k]]]) AS patterns
MATCH (run)-[:MINED_FROM]->(:PatternGraph)-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
WHERE all(listed IN lists WHERE link.position IN listed)
WITH patterns, lists, link, sequence, sequence.items AS items, sequence.starts AS starts
WITH patterns, lists, link, sequence,
  [k IN range(1, size(starts) - 1) | items[starts[k - 1]..starts[k]]] AS events
WHERE lists <> [] OR all(pattern IN patterns WHERE size(pattern) = reduce(
  found = 0, event IN events |
  CASE WHEN all(item IN pattern[found] WHERE item IN event) THEN found + 1 ELSE found END))
RETURN sequence.id AS id, events, sequence.label AS label
ORDER BY link.position
