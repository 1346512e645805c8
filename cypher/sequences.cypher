// Sequences of a concept
// Sequences that support a concept.
// They come from the version of the dataset that the run saw. In a run that was built from
// another miner's results, patterns list their sequences, and those have no events.
// $run (text): the name of a run
// $id (text): the id of a concept
// Example: :param {run: 'orders', id: 'c0123456789abcdef'}
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (:PatternGraph {key: run.uid + $id})-[:HAS_PATTERN]->(pattern:PatternGraph)
WITH run, pattern, pattern.items AS items, pattern.starts AS starts
WITH run, collect(pattern.sequences) AS lists, collect(pattern {.window, .at_start,
  events: [k IN range(1, size(starts) - 1) | items[starts[k - 1]..starts[k]]]}) AS patterns
MATCH (run)-[:MINED_FROM]->(:PatternGraph)-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
WHERE all(listed IN lists WHERE link.position IN listed)
WITH patterns, lists, link, sequence, sequence.items AS items, sequence.starts AS starts
WITH patterns, lists, link, sequence,
  [k IN range(1, size(starts) - 1) | items[starts[k - 1]..starts[k]]] AS events
WHERE lists <> [] OR all(p IN patterns WHERE any(part IN CASE
    WHEN p.at_start THEN [events[..size(p.events)]]
    WHEN p.window > 0 THEN [from IN range(0, size(events) - 1) | events[from..from + p.window]]
    ELSE [events] END
  WHERE size(p.events) = reduce(found = 0, event IN part |
    CASE WHEN all(item IN p.events[found] WHERE item IN event) THEN found + 1 ELSE found END)))
RETURN sequence.id AS id, events, sequence.label AS label
ORDER BY link.position
