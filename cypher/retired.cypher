// retired
// Retired: what a run no longer has
// Concepts, pathways and patterns that left the run, and were kept since somebody added to them.
// `support` is as it last was. Delete one, or what was added to it, once you no longer need it.
// $run (text): the name of a run
// Example: :param run => 'orders'
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_RETIRED]->(node:PatternGraph)
RETURN node.id AS id, node.support AS support,
  toString(datetime.truncate('second', node.retired)) AS retired, labels(node) AS labels,
  node.name AS caption
ORDER BY node.retired DESC, id
