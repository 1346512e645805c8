// sequences
// Sequences of a concept
// Sequences that support a concept.
// They come from the version of the dataset that the run saw. In a run that was built from
// another miner's results, patterns list their sequences, and those have no events.
// $run (text): the name of a run
// $id (text): the id of a concept
// Example: :param run => 'orders'
// Example: :param id => 'c0123456789abcdef'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (concept:PatternGraph {key: run.uid + $id})
WHERE EXISTS { (concept)-[:HAS_PATTERN]->() }
// A pattern either lists its sequences, or is looked for in the events. Neo4j searches a copied
// list by hashing, and a stored one from end to end.
CALL (concept) {
  MATCH (concept)-[:HAS_PATTERN]->(pattern:PatternGraph)
  WITH [position IN pattern.sequences | position] AS listed,
    pattern.items AS items, pattern.starts AS starts
  WITH listed,
    [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS events
  RETURN collect(listed) AS lists, collect(CASE WHEN listed IS NULL THEN events END) AS patterns
}
CALL (concept) {
  MATCH (concept)-[:HAS_PATTERN]->(pattern:PatternGraph)
  // Shared: placed patterns
  // `placed` has the patterns that must lie at the start or within a window.
  WITH pattern WHERE pattern.at_start OR pattern.window > 0
  WITH pattern, pattern.items AS items, pattern.starts AS starts
  WITH pattern,
    [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS wanted
  WITH collect(pattern {.id, .window, events: wanted}) AS placed
  // End: placed patterns
  RETURN placed
}
MATCH (run)-[:MINED_FROM]->(:PatternGraph)-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
WHERE all(listed IN lists WHERE link.position IN listed)
WITH patterns, placed, link, sequence, sequence.items AS items
// Shared: containment
// A sequence without a pattern's first or last item is left out before its `starts` are read.
WHERE all(pattern IN patterns
  WHERE coalesce(pattern[0][0] IN items AND pattern[-1][-1] IN items, true))
WITH *, sequence.starts AS starts
// `found` is the most itemsets of the pattern that the events up to k can take in turn.
WHERE all(pattern IN patterns WHERE size(pattern) = reduce(
  found = 0, k IN range(1, size(starts) - 1) | CASE
    WHEN all(item IN pattern[found] WHERE item IN items[starts[k - 1]..starts[k]]) THEN found + 1
    ELSE found END))
// Where events overlap, the next one must also begin after the last one taken, chain[1], has ended.
WITH *, sequence.overlap_counts AS overlaps
WHERE overlaps IS NULL OR all(pattern IN patterns WHERE size(pattern) = reduce(
  chain = [0, 0], k IN range(1, size(overlaps)) | CASE
    WHEN k - overlaps[k - 1] > chain[1]
      AND all(item IN pattern[chain[0]] WHERE item IN items[starts[k - 1]..starts[k]])
    THEN [chain[0] + 1, k] ELSE chain END)[0])
// End: containment
CALL (placed, items, starts) {
  WITH placed WHERE size(placed) > 0
  WITH [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]]
    AS events
  // Shared: placement
  // `misplaced` has the ids of the `placed` patterns that `events` lacks in their place.
  CALL (events, placed) {
    // `firsts` are the events, from 0, that hold the pattern's first item.
    CALL (events, placed) {
      UNWIND range(0, size(events) - 1) AS at
      UNWIND events[at] AS name
      RETURN name, at, null AS p
      UNION ALL
      UNWIND placed AS p
      RETURN p.events[0][0] AS name, null AS at, p
    }
    WITH name, collect(at) AS firsts, collect(p) AS beginning
    UNWIND beginning AS p
    WITH p, firsts, p.events AS wanted, p.window AS window
    WHERE NOT CASE
      WHEN window IS NULL THEN size(wanted) <= size(events) AND all(
        k IN range(0, size(wanted) - 1) WHERE all(item IN wanted[k] WHERE item IN events[k]))
      WHEN size(firsts) = 0 THEN false
      // One pass tries the first window, however long the pattern is.
      WHEN size(wanted) = reduce(found = 0, event IN events[firsts[0]..firsts[0] + window] | CASE
        WHEN all(item IN wanted[found] WHERE item IN event) THEN found + 1
        ELSE found END) THEN true
      // The events are cut into blocks as wide as the window. One search, two windows long,
      // covers all occurrences that begin in a block. begun[k] is the latest event on which
      // itemsets 0 to k begin, if they lie within a window and end by `at`.
      ELSE any(f IN range(0, size(firsts) - 1)
        WHERE (f = 0 OR firsts[f - 1] / window < firsts[f] / window) AND last(reduce(
          begun = [], at IN range(firsts[f], CASE WHEN firsts[f] + 2 * window < size(events)
            THEN firsts[f] + 2 * window ELSE size(events) END - 1) |
          [k IN range(0, size(wanted) - 1) | CASE
            WHEN k > 0 AND NOT coalesce(at - begun[k - 1] < window, false) THEN begun[k]
            WHEN NOT all(item IN wanted[k] WHERE item IN events[at]) THEN begun[k]
            WHEN k = 0 THEN at
            ELSE begun[k - 1] END])) IS NOT NULL) END
    RETURN collect(p.id) AS misplaced
  }
  // End: placement
  RETURN sum(size(misplaced)) AS n_misplaced
}
WITH link, sequence WHERE n_misplaced = 0
// The events are built after the sorting, so that only one sequence's are held at a time.
WITH sequence ORDER BY link.position
WITH sequence, sequence.items AS items, sequence.starts AS starts
RETURN sequence.id AS id,
  [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS events,
  sequence.label AS label, coalesce(sequence.weight, 1) AS weight,
  sequence.overlap_counts AS overlaps
