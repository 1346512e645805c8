// pathway_edges
// Pathways: the edges of one
// The edges of a pathway with their delays.
// A share is of the time of the pathway's cases. The query partial_order draws a pathway.
// $run (text): the name of a run
// $pathway (text): the id of a pathway
// Example: :param run => 'orders'
// Example: :param pathway => 'wcc83346cbe4ae70f'
MATCH (run:PatternGraph {key: 'run:' + $run})
MATCH (pathway:PatternGraph {key: run.uid + $pathway})
MATCH (pathway)-[:HAS_VERTEX]->(earlier:PatternGraph)-[edge:PRECEDES]->(later:PatternGraph)
RETURN earlier.items AS from, later.items AS to, edge.median AS median, edge.p90 AS p90,
  edge.share AS share
ORDER BY earlier.position, later.position
