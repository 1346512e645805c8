// Match: all sequences
// Partial orders compatible with all of several sequences.
// $run (text): the name of a run
// $sequences (sequences): each is a list of events, and an event is an item or a list of items
// $most_specific (boolean, default false): leave out those that a compatible one refines
// Example: :param {run: 'orders', most_specific: true, sequences: [['Order placed', 'Stock checked', 'Card charged'], ['Order placed', 'Card declined', 'Stock checked']]}
MATCH (run:PatternGraph {key: 'run:' + $run})
WITH run, [events IN $sequences | [event IN events | [] + event]] AS sequences
MATCH (run)-[:HAS_ALPHABET]->(alphabet:PatternGraph)
WITH run, sequences, alphabet.items AS items, alphabet.starts AS starts,
  COLLECT {
    UNWIND sequences[0] AS event UNWIND event AS item
    WITH DISTINCT item WHERE all(events IN sequences WHERE any(event IN events WHERE item IN event))
    RETURN item
  } AS shared
// next[n][s][at] is the first event of sequence s after `at` that holds itemset n, or null.
WITH run, sequences, [[events IN sequences | [_ IN range(0, size(events)) | 0]]]
  + [n IN range(1, size(starts) - 1) | CASE WHEN items[starts[n - 1]] IN shared THEN
    [events IN sequences | COLLECT {
      WITH [0] + [at IN range(1, size(events))
        WHERE all(item IN items[starts[n - 1]..starts[n]] WHERE item IN events[at - 1])] AS hits
      UNWIND range(1, size(hits) - 1) AS k
      UNWIND range(hits[k - 1] + 1, hits[k]) AS _
      RETURN hits[k]
    }] END] AS next
MATCH path = (run)-[:HAS_CHECK*]->(last)
WHERE all(check IN nodes(path) WHERE all(s IN range(0, size(sequences) - 1)
  WHERE reduce(at = 0, n IN coalesce(check.itemsets, []) | next[n][s][at]) = 0))
MATCH (last)-[:ADMITS]->(concept)
// Checks find a pattern anywhere. Some lattices ask for it at the start, or within a window.
WHERE run.has_predicates IS NULL OR all(events IN sequences WHERE
  all(p IN [(concept)-[:HAS_PATTERN]->(p) WHERE p.window > 0 OR p.at_start | p] WHERE
    any(from IN range(0, CASE WHEN p.at_start THEN 0 ELSE size(events) - 1 END) WHERE
      size(p.starts) - 1 = reduce(found = 0,
        event IN events[from..from + coalesce(p.window, size(p.starts) - 1)] | CASE
        WHEN all(item IN p.items[p.starts[found]..p.starts[found + 1]] WHERE item IN event)
        THEN found + 1 ELSE found END))))
WITH collect(concept) AS compatible
UNWIND compatible AS concept
WITH concept
WHERE NOT $most_specific
  OR NOT EXISTS { (concept)<-[:HAS_PREDECESSOR]-(successor) WHERE successor IN compatible }
RETURN concept.id AS id, concept.support AS support, concept
ORDER BY concept.position
