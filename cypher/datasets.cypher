// datasets
// Overview: datasets
// Each with the counts of its current version. A sequence counts as often as its weight says.
MATCH (dataset:Dataset:PatternGraph)-[:CURRENT]->(version:PatternGraph)
RETURN dataset.name AS name, version.number AS version,
  coalesce(version.total_weight, version.sequences) AS sequences,
  version.items AS items, version.itemsets AS itemsets,
  COUNT { (dataset)-[:HAS_RUN]->(:PatternGraph) } AS runs,
  toString(datetime.truncate('second', version.created)) AS created,
  coalesce(version.attributes, []) AS attributes
ORDER BY name
