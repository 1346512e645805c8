// findings
// Stored findings
// What sets the cases of a class apart, for each question that was stored. See: why RUN --store
// $run (text): the name of a run
// Example: :param run => 'orders'
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_FINDING]->(finding:PatternGraph)
RETURN finding.question AS question, finding.class AS class, finding.support AS support,
  finding.rate AS rate, finding.rate_otherwise AS rate_otherwise, finding.p_value AS p_value,
  finding.significant AS significant, finding.has AS has, finding.lacks AS lacks,
  finding.where AS `where`, finding.name AS sentence
ORDER BY question, finding.position
