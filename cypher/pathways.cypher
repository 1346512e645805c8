// pathways
// Pathways
// How the cases divide, the largest pathway first.
// Cases that fit none are the last row, with the id 'rest'. Durations are in seconds for dates.
// $run (text): the name of a run
// Example: :param run => 'orders'
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_PATHWAY]->(pathway:PatternGraph)
RETURN pathway.id AS id, pathway.cases AS cases, pathway.support AS support,
  pathway.duration_median AS median, pathway.duration_p90 AS p90, pathway.name AS caption
ORDER BY pathway.position
