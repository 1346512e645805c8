// closure
// Match: concept of patterns
// Δ(S): all that the sequences which contain the patterns have in common. If the run does not store
// that concept, the rows are its nearest generalisations, and `exact` is false. `matches` is the
// number of those sequences, each counted by its weight.
// $run (text): the name of a run
// $patterns (sequences): each is a list of events, and an event is an item or a list of items
// Example: :param run => 'orders'
// Example: :param patterns => [['Card declined', 'Shipped'], ['Stock checked']]
MATCH (run:PatternGraph {key: 'run:' + $run})-[:HAS_ALPHABET]->(alphabet:PatternGraph)
// `sequences` has the events of the sequences that contain the patterns, without repeats.
CALL (run) {
  WITH [pattern IN $patterns | [event IN pattern | [] + event]] AS patterns
  MATCH (run)-[:MINED_FROM]->(:PatternGraph)-[:HAS_SEQUENCE]->(sequence:PatternGraph)
  WITH patterns, sequence, sequence.items AS items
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
  WITH items, starts, overlaps, sum(coalesce(sequence.weight, 1)) AS copies
  WITH copies, coalesce(overlaps, []) AS counts,
    [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS events
  RETURN sum(copies) AS matches, collect(events) AS sequences, collect(counts) AS overlaps
}
WITH run, matches, sequences, overlaps, alphabet.items AS items, alphabet.starts AS starts
// Shared: compatibility
// `passed` has the concepts whose patterns all of `sequences` contain, in whatever place.
CALL (run, items, starts, sequences, overlaps) {
  // The events of all sequences stand in one row and count from 1. `lengths` has a sequence's
  // length at its last event, and 0 elsewhere. Event `at` follows those before begins[at].
  CALL (sequences, overlaps) {
    UNWIND range(0, size(sequences) - 1) AS s
    WITH sequences[s] AS own, overlaps[s] AS counts
    UNWIND range(1, size(own)) AS k
    WITH collect(own[k - 1]) AS events, collect(coalesce(counts[k - 1], 0)) AS counts,
      collect(CASE WHEN k = size(own) THEN k ELSE 0 END) AS lengths
    RETURN events, lengths,
      [at IN range(0, size(counts)) | CASE at WHEN 0 THEN 0 ELSE at - counts[at - 1] END] AS begins
  }
  // `shared` has the items that every sequence has.
  CALL (sequences) {
    UNWIND sequences AS own
    CALL (own) { UNWIND own AS event UNWIND event AS item RETURN DISTINCT item }
    WITH item, count(*) AS holding WHERE holding = size(sequences)
    RETURN collect(item) AS shared
  }
  // A sequence has the events after its bound[0], up to its bound[1]. The alphabet's itemsets
  // count from 1, and only a `possible` one can be in every sequence.
  WITH events, begins, shared,
    [at IN range(1, size(events)) WHERE lengths[at - 1] > 0 | [at - lengths[at - 1], at]]
      + [own IN sequences WHERE size(own) = 0 | [0, 0]] AS bounds,
    [n IN range(1, size(starts) - 1) WHERE items[starts[n - 1]] IN shared] AS possible
  WITH events, begins, shared, bounds, size(possible) * size(events) <= 500000 AS has_table
  // A table is the quickest, if it is small: next[n - 1][at] is the first event that follows `at`
  // and holds itemset n, or null. One that spans an earlier such event is never the first.
  WITH events, begins, bounds, has_table, [n IN range(1, size(starts) - 1) |
    CASE WHEN has_table AND items[starts[n - 1]] IN shared THEN COLLECT {
      WITH items[starts[n - 1]..starts[n]] AS itemset
      WITH [0] + [at IN range(1, size(events))
        WHERE all(item IN itemset WHERE item IN events[at - 1])] AS hits
      WITH [k IN range(0, size(hits) - 1) WHERE none(back IN range(1, hits[k] - begins[hits[k]])
        WHERE back < k AND begins[hits[k - back]] >= begins[hits[k]]) | hits[k]] AS hits
      UNWIND range(1, size(hits) - 1) AS k
      UNWIND range(begins[hits[k - 1]] + 1, begins[hits[k]]) AS _
      RETURN hits[k]
    } END] AS next
  // Otherwise an index, no larger than the sequences, takes its place. Each item has a rising
  // list of the events that hold it. The rarest item of itemset n has lists[rarest[n - 1]].
  CALL (items, starts, events, has_table) {
    CALL (items, starts, events, has_table) {
      UNWIND CASE WHEN has_table THEN [] ELSE range(1, size(events)) END AS at
      UNWIND events[at - 1] AS item
      RETURN item, at, null AS n
      UNION ALL
      UNWIND CASE WHEN has_table THEN [] ELSE range(1, size(starts) - 1) END AS n
      UNWIND items[starts[n - 1]..starts[n]] AS item
      RETURN item, null AS at, n
    }
    WITH item, collect(at) AS list, collect(n) AS itemsets WHERE size(itemsets) > 0
    WITH list, itemsets ORDER BY size(list)
    WITH collect(list) AS lists, collect(itemsets) AS itemsets
    CALL (itemsets) {
      UNWIND range(0, size(itemsets) - 1) AS k
      UNWIND itemsets[k] AS n
      WITH n, min(k) AS least ORDER BY n
      RETURN collect(least) AS rarest
    }
    RETURN lists, rarest
  }
  WITH events, begins, bounds, has_table, next, lists, rarest, [power IN range(30, 0, -1)
    WHERE 2 ^ power <= size(lists[-1]) | toInteger(2 ^ power)] AS steps
  // The tree of checks is walked for as long as they pass. A check lists the itemsets of some
  // patterns, with 0 after each pattern. `at` is the earliest event on which the itemsets so far
  // can end. It returns to the start after a pattern that ends in time, and else becomes null.
  MATCH path = (run)-[:HAS_CHECK*]->(last)
  WHERE all(check IN nodes(path) WHERE all(bound IN bounds WHERE reduce(
    at = bound[0], n IN coalesce(check.itemsets, []) | CASE
      WHEN n = 0 THEN CASE WHEN at <= bound[1] THEN bound[0] END
      WHEN has_table THEN next[n - 1][at]
      WHEN at < bound[1] THEN head(COLLECT {
        WITH lists[rarest[n - 1]] AS list
        // A binary search: the first `gone` events of the list are not after `at`.
        WITH list, reduce(gone = 0, step IN steps |
          CASE WHEN list[gone + step - 1] <= at THEN gone + step ELSE gone END) AS gone
        UNWIND range(gone, size(list) - 1) AS k
        WITH list[k] AS later
        WHERE begins[later] > at
          AND all(item IN items[starts[n - 1]..starts[n]] WHERE item IN events[later - 1])
        RETURN later LIMIT 1
      }) END) IS NOT NULL))
  MATCH (last)-[:ADMITS]->(concept)
  RETURN collect(concept) AS passed
}
// Some lattices ask for a pattern at the start, or within a window. Each is tested once.
CALL (run, sequences, passed) {
  UNWIND CASE WHEN run.has_predicates THEN passed ELSE [] END AS concept
  MATCH (concept)-[:HAS_PATTERN]->(pattern)
  WITH DISTINCT pattern
  // Shared: placed patterns
  // `placed` has the patterns that must lie at the start or within a window.
  WITH pattern WHERE pattern.at_start OR pattern.window > 0
  WITH pattern, pattern.items AS items, pattern.starts AS starts
  WITH pattern,
    [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS wanted
  WITH collect(pattern {.id, .window, events: wanted}) AS placed
  // End: placed patterns
  WITH placed WHERE size(placed) > 0
  UNWIND sequences AS events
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
  UNWIND misplaced AS id
  RETURN collect(DISTINCT id) AS lacking
}
// `compatible` has the concepts that all of `sequences` satisfy.
CALL (passed, lacking) {
  UNWIND passed AS concept
  WITH concept
  WHERE size(lacking) = 0
    OR NOT EXISTS { (concept)-[:HAS_PATTERN]->(pattern) WHERE pattern.id IN lacking }
  RETURN collect(concept) AS compatible
}
// End: compatibility
UNWIND compatible AS concept
WITH matches, concept
WHERE NOT EXISTS { (concept)<-[:HAS_PREDECESSOR]-(successor) WHERE successor IN compatible }
RETURN concept.id AS id, concept.support AS support, concept.support = matches AS exact, matches,
  concept
ORDER BY concept.position
