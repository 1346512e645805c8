// edge_rules
// Rules along edges
// Of the sequences that fit `premise`, the share `confidence` also fit its successor `conclusion`.
// $run (text): the name of a run
// $limit (integer, default 10): how many, the most confident first
// Example: :param run => 'orders'
// Example: :param limit => 10
MATCH (run:PatternGraph {key: 'run:' + $run})-[:MINED_FROM]->(version:PatternGraph)
MATCH (run)-[:HAS_CONCEPT]->(below:PatternGraph)-[:HAS_PREDECESSOR]->(above:PatternGraph)
RETURN above.id AS premise, below.id AS conclusion, below.support AS support,
  toFloat(below.support) / above.support AS confidence,
  toFloat(coalesce(version.total_weight, version.sequences)) / above.support AS lift
ORDER BY confidence DESC, below.position, above.position
LIMIT $limit
