// slowest_edges
// Pathways: where the time goes
// The edges of all pathways, by falling share of the time of all cases.
// Edges between the same labels count as one. Delays are in seconds for dates.
// $run (text): the name of a run
// $limit (integer, default 10): how many
// Example: :param run => 'orders'
// Example: :param limit => 10
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_PATHWAY]->(pathway:PatternGraph)
MATCH (pathway)-[:HAS_VERTEX]->(earlier:PatternGraph)-[edge:PRECEDES]->(later:PatternGraph)
WHERE edge.log_rank <= $limit
RETURN DISTINCT edge.log_rank AS rank, earlier.items AS from, later.items AS to,
  edge.log_cases AS cases, edge.log_median AS median, edge.log_p90 AS p90, edge.log_share AS share
ORDER BY rank
