// generators
// Generators of concepts
// The smallest patterns that have a concept's sequences, in a run mined with its generators.
// $run (text): the name of a run
// $id (text, default null): the id of a concept, or null for all
// Example: :param run => 'orders'
// Example: :param id => 'c0123456789abcdef'
MATCH (run:PatternGraph {key: 'run:' + $run})
CALL (run) {
  MATCH (concept:PatternGraph {key: run.uid + $id}) RETURN concept
  UNION ALL
  MATCH (run)-[:HAS_CONCEPT]->(concept:PatternGraph) WHERE $id IS NULL RETURN concept
}
MATCH (concept)<-[link:GENERATES]-(node:PatternGraph)
WITH concept, node, node.items AS items, node.starts AS starts
ORDER BY concept.position, link.position
RETURN node.id AS id, node.support AS support, concept.id AS concept,
  [k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]] AS pattern
