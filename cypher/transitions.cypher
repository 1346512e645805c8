// transitions
// Model: transitions
// All transitions of one round of a hidden Markov model.
// $run (text): the name of a run of `hmm fit`
// $round (integer, default 1): of learning and masking
// Example: :param run => 'model'
// Example: :param round => 1
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_STATE]->(source:PatternGraph {round: $round})
MATCH (source)-[link:TRANSITION]->(target:PatternGraph)
WITH source, link, target ORDER BY source.position, target.position
RETURN source.name AS source, source.role AS role, target.name AS target,
  link.probability AS probability
