// emissions
// Model: emissions
// The likeliest symbols of each state of a hidden Markov model. The delimiter has no `item`.
// $run (text): the name of a run of `hmm fit`
// $round (integer, default 1): of learning and masking
// $per_state (integer, default 3): how many symbols
// Example: :param run => 'model'
// Example: :param round => 1
// Example: :param per_state => 3
MATCH (run:PatternGraph {key: 'run:' + $run})-[:HAS_STATE]->(state:PatternGraph {round: $round})
MATCH (owner:PatternGraph {key: run.uid + 's' + toString($round) + '.' + toString(state.emits_as)})
CALL (owner) {
  WITH owner.emissions AS emissions
  UNWIND range(0, size(emissions) - 1) AS position
  WITH position, emissions[position] AS probability WHERE probability > 0
  RETURN position, probability ORDER BY probability DESC, position LIMIT $per_state
}
MATCH (symbol:PatternGraph {key: run.uid + 'y' + toString(position)})
WITH state, symbol, probability ORDER BY state.position, probability DESC, position
RETURN state.name AS state, state.role AS role, symbol.item AS item, probability
