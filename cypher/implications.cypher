// implications
// Stored implications
// Every sequence with all patterns of `premise` has all of `conclusion`. See: rules RUN --store
// $run (text): the name of a run
// Example: :param run => 'orders'
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_RULES]->()-[:HAS_RULE]->(rule:PatternGraph)
RETURN rule.support AS support, rule.lift AS lift,
  head([(rule)-[:IMPLIES]->(concept:PatternGraph) | concept.id]) AS concept,
  rule.premise AS premise, rule.conclusion AS conclusion
ORDER BY rule.position
