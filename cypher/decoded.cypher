// decoded
// Model: decoded patterns
// The patterns of a hidden Markov model, the most probable first. `probability` is the model's
// guess at the share of sequences with the pattern, and `support` is their true number.
// $run (text): the name of a run of `hmm fit`
// $maximal (boolean, default false): only those within no other decoded pattern
// $min_length (integer, default 1): the fewest items
// Example: :param run => 'model'
// Example: :param maximal => true
// Example: :param min_length => 2
MATCH (:PatternGraph {key: 'run:' + $run})-[:MINED]->(node:PatternGraph)
WHERE node.probability IS NOT NULL AND size(node.items) >= $min_length
  AND (node.maximal OR NOT $maximal)
WITH node ORDER BY node.probability DESC, node.position
WITH node, node.items AS items, node.starts AS starts
RETURN node.id AS id, node.probability AS probability, node.support AS support,
  [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS pattern
