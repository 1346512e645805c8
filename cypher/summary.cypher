// summary
// Summary
// The most telling partial orders.
// Chosen in turn, each to account for the most events that the earlier ones do not.
// $run (text): the name of a run
// $limit (integer, default 10): how many; a run ranks at most 100
// Example: :param run => 'orders'
// Example: :param limit => 10
MATCH (run:PatternGraph {key: 'run:' + $run})
UNWIND range(1, size(run.summary[..$limit])) AS rank
MATCH (concept:PatternGraph {key: run.uid + run.summary[rank - 1]})
RETURN rank, concept.id AS id, concept.support AS support, concept
ORDER BY rank
