"""Writing a run against the usual loader, on the same graph and server."""

import argparse
import statistics
from collections import defaultdict

import patterngraph
from benchmarks.harness import Stopwatch, print_row, scratch_server, time_call
from patterngraph.progress import watching

OWN = "node:Pattern OR node:Concept OR node:Vertex OR node:Check OR node:Alphabet OR node:Run"


def graph_of(connection):
    """The run's nodes by their labels and its relationships by type, as maps."""
    nodes, links = defaultdict(list), defaultdict(list)
    for row in connection.read(
        f"MATCH (node) WHERE {OWN} RETURN elementId(node) AS key, labels(node) AS labels, "
        "properties(node) AS values, [(node)-[r]->(m) | [type(r), elementId(m)]] AS links"
    ):
        labels = ":".join(f"Copy{label}" for label in row["labels"] if label != "PatternGraph")
        nodes[labels].append({"key": row["key"], "values": row["values"] | {"key": row["key"]}})
        for type, target in row["links"]:
            links[type].append({"source": row["key"], "target": target})
    return nodes, links


def load_as_usual(connection, nodes, links):
    """UNWIND 10,000 maps, MERGE on a unique key, and look up both ends of each relationship."""
    merge = "MERGE (node:Copy {{key: row.key}}) SET node:{}, node += row.values"
    link = "MATCH (a:Copy {{key: row.source}}), (b:Copy {{key: row.target}}) CREATE (a)-[:{}]->(b)"
    for statement, groups in ((merge, nodes), (link, links)):
        for name, rows in groups.items():
            for start in range(0, len(rows), 10_000):
                text = f"UNWIND $rows AS row {statement.format(name)}"
                connection.write(text, rows=rows[start : start + 10_000])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("support", type=int)
    parser.add_argument("others", type=int, nargs="+", help="supports of runs that replace it")
    arguments = parser.parse_args()
    with scratch_server(), patterngraph.Repository() as repository:
        name, connection = repository.ingest(arguments.file)["name"], repository._connection
        connection.write("CREATE CONSTRAINT FOR (node:Copy) REQUIRE node.key IS UNIQUE")

        def store(support):
            with watching(watch := Stopwatch()):
                repository.mine(name, support, run="run")
            return sum(
                n for title, n in watch.seconds.items() if title.startswith(("Stor", "Clear"))
            )

        rounds, shares = [], {}
        for _ in range(4):  # the first warms the server
            first, graph = store(arguments.support), graph_of(connection)
            ids, again = {*repository.run("run").concepts().ids}, []
            for support in arguments.others:
                store(arguments.support)
                again.append(store(support))
                shares[support] = len(ids ^ {*repository.run("run").concepts().ids}) / len(ids)
            repository.drop("run")
            rounds.append((first, *again, time_call(load_as_usual, connection, *graph)))
            while connection.write(
                "MATCH (n:Copy) WITH n LIMIT 5000 DETACH DELETE n RETURN 1 LIMIT 1"
            ):
                pass
    replacing = (f"Replacing {share:.0%}" for share in shares.values())
    print_row("Nodes", "Relationships", "First write", *replacing, "The usual loader")
    sizes = (sum(map(len, part.values())) for part in graph)
    print_row(*sizes, *map(statistics.median, zip(*rounds[1:], strict=True)))


if __name__ == "__main__":
    main()
