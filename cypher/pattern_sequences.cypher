// pattern_sequences
// Sequences of patterns
// Sequences that contain all of some patterns.
// The patterns need not be closed or frequent. Each must occur within the run's limits on gaps and
// spans, so the weights of a pattern's sequences add up to its support.
// $run (text): the name of a run
// $patterns (sequences): each is a list of events, and an event is an item or a list of items
// Example: :param run => 'orders'
// Example: :param patterns => [['Card declined', 'Shipped'], ['Stock checked']]
MATCH (run:PatternGraph {key: 'run:' + $run})-[:MINED_FROM]->(version:PatternGraph)
// `limits` has the text of each limit in the run's JSON options, or null. Only a key can match:
// JSON escapes the quotes within an item's name, and puts no colon after it.
WITH version, [key IN ['min_gap', 'max_gap', 'max_span',
    'min_time_gap', 'max_time_gap', 'max_time_span'] |
  btrim(split(split(run.options, '"' + key + '": ')[1], ',')[0], '"s}')] AS limits
// Times are compared as whole ticks, as in mining, so that 0.4 - 0.1 is 0.3. A time or a limit
// becomes ticks when its decimal point moves right by `shift`. If the times are floats, that leaves
// the largest of them 15 digits.
CALL (version, limits) {
  WITH version WHERE any(limit IN limits[3..] WHERE limit IS NOT NULL)
  MATCH (version)-[:HAS_SEQUENCE]->(sequence:PatternGraph)
  UNWIND [1, sequence.times[0], sequence.times[-1]] AS time
  RETURN max(abs(toFloat(time))) AS largest,
    count(CASE WHEN time IS :: FLOAT NOT NULL THEN 1 END) > 0 AS has_floats
}
WITH version, limits, has_floats, CASE
  WHEN has_floats THEN 14 - toInteger(floor(log10(largest)))
  WHEN version.time_unit = 'us' THEN 6
  WHEN version.time_unit = 'ns' THEN 9
  ELSE 0 END AS shift
// The point moves in the text, since a float would lose digits. `whole` is what then stands before
// it, up to 2^62, and `rest` what stands after it, without closing zeros. With floats a limit is
// rounded half to even. With whole times the minimum, limits[3], is rounded up and the maxima down.
WITH version, limits, has_floats, shift, COLLECT {
  UNWIND [3, 4, 5] AS k
  WITH k, split(limits[k], '.') AS parts
  WITH k, parts[0] + coalesce(parts[1], '') + '00000000000000' AS digits,
    size(parts[0]) + shift AS point
  WITH k, CASE WHEN point > 0 THEN left(digits, point) WHEN point <= 0 THEN '0' END AS before,
    CASE WHEN point >= 0 THEN rtrim(substring(digits, point), '0') ELSE '0' END AS rest
  WITH k, rest,
    CASE WHEN toFloat(before) > 2 ^ 62 THEN toInteger(2 ^ 62) ELSE toInteger(before) END AS whole
  WITH k, whole, CASE WHEN has_floats THEN rest > '5' OR rest = '5' AND whole % 2 = 1
    ELSE k = 3 AND rest <> '' END AS rounds_up
  RETURN CASE WHEN rounds_up THEN whole + 1 ELSE whole END ORDER BY k
} AS time_limits
// A limit that is not set is null. `lengths` has, in ticks, the longest time that is too short for
// a gap, the longest gap and the longest span.
WITH version, [pattern IN $patterns | [event IN pattern | [] + event]] AS patterns, {
  is_set: any(limit IN limits WHERE limit IS NOT NULL),
  min_gap: coalesce(toInteger(limits[0]), 1),
  max_gap: toInteger(limits[1]),
  max_span: toInteger(limits[2]),
  lengths: [time_limits[0] - 1, time_limits[1], time_limits[2]],
  scale: CASE WHEN has_floats THEN toFloat('1e' + toString(shift)) END
} AS gaps
MATCH (version)-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
WITH patterns, gaps, link, sequence, sequence.items AS items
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
// Only a sequence that contains the patterns at all can contain them within the limits.
WITH link, sequence, CASE WHEN NOT gaps.is_set THEN true ELSE EXISTS {
  // Events count from 0.
  WITH size(starts) - 2 AS last, CASE WHEN gaps.scale IS NULL THEN sequence.times
    ELSE [time IN sequence.times | toInteger(round(time * gaps.scale, 0, 'HALF_EVEN'))] END AS ticks
  WITH last, ticks,
    [power IN range(30, 0, -1) WHERE 2 ^ power <= last | toInteger(2 ^ power)] AS steps
  // For each length of time that is set, and each event, a binary search finds the last event
  // that is no more than that length later.
  WITH last, [length IN gaps.lengths | CASE WHEN length IS NOT NULL THEN
    [at IN range(0, last) | reduce(reached = at, step IN steps | CASE
      WHEN ticks[reached + step] - ticks[at] <= length THEN reached + step
      ELSE reached END)] END] AS reach
  // earliest[at] is the first event that is far enough from `at` to follow it.
  WITH last, reach[1] AS gap_ends, reach[2] AS span_ends, [at IN range(0, last) | CASE
    WHEN reach[0][at] >= at + gaps.min_gap THEN reach[0][at] + 1
    ELSE at + gaps.min_gap END] AS earliest
  // `found` has an entry for each event `at` on which the itemsets so far can end, in order, with
  // the latest event `first` on which they can then begin. A later entry never begins earlier, so
  // an event only needs to be tried after the last entry that is far enough from it: from the
  // event `taken` on, the next entry takes over.
  WHERE all(pattern IN patterns WHERE size(pattern) = 0 OR 0 < size(reduce(
    found = [at IN range(0, last)
      WHERE all(item IN pattern[0] WHERE item IN items[starts[at]..starts[at + 1]]) |
      {first: at, at: at}],
    itemset IN tail(pattern) | COLLECT {
      UNWIND range(0, size(found) - 1) AS k
      WITH found[k].first AS first, found[k].at AS before, earliest[found[k + 1].at] AS taken
      WITH first, before, [taken - 1, before + gaps.max_gap, gap_ends[before],
        first + gaps.max_span, span_ends[first]] AS stops
      WITH first, before,
        reduce(least = last, stop IN stops | CASE WHEN stop < least THEN stop ELSE least END) AS to
      UNWIND range(earliest[before], to) AS at
      WITH first, at WHERE all(item IN itemset WHERE item IN items[starts[at]..starts[at + 1]])
      RETURN {first: first, at: at}
    })))
  RETURN last
} END AS keeps_to_gaps
WHERE keeps_to_gaps
// The events are built after the sorting, so that only one sequence's are held at a time.
WITH sequence ORDER BY link.position
WITH sequence, sequence.items AS items, sequence.starts AS starts
RETURN sequence.id AS id,
  [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS events,
  sequence.label AS label, coalesce(sequence.weight, 1) AS weight,
  sequence.overlap_counts AS overlaps
