// Overview: datasets
// Each with the counts of its current version.
MATCH (dataset:Dataset:PatternGraph)-[:CURRENT]->(version:PatternGraph)
RETURN dataset.name AS name, version.number AS version, version.sequences AS sequences,
  version.items AS items, version.itemsets AS itemsets,
  COUNT { (dataset)-[:HAS_RUN]->(:PatternGraph) } AS runs,
  toString(datetime.truncate('second', version.created)) AS created
ORDER BY name
