// runs
// Overview: runs
// A run is out of date once its dataset has a newer version than the one that it saw.
MATCH (dataset:Dataset:PatternGraph)-[:HAS_RUN]->(run:PatternGraph)
MATCH (run)-[:MINED_FROM]->(version:PatternGraph)
MATCH (dataset)-[:CURRENT]->(current:PatternGraph)
RETURN run.name AS name, dataset.name AS dataset, version.number AS version, run.kind AS kind,
  coalesce(version.total_weight, version.sequences) AS sequences,
  run.min_support AS min_support, run.patterns AS patterns,
  run.concepts AS concepts, version.number <> current.number AS out_of_date,
  toString(datetime.truncate('second', run.created)) AS created, run.shaping AS shaping
ORDER BY name
