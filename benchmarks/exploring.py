"""Every Cypher file, the library's walks and bulk matching, timed on one stored run."""

import argparse
import random
import statistics
import tempfile
from pathlib import Path

import neo4j

import patterngraph
from benchmarks.harness import measure, print_row, product, scratch_server, time_call
from patterngraph.store.queries import library

RUN_OF = dict.fromkeys(("decoded", "transitions", "emissions"), "model")
RUN_OF |= dict.fromkeys(("contrast", "generators", "implications"), "extra")


def examples(run, database, chance):
    """Random values for every parameter that a query can have."""
    ids = run.concepts().ids
    while True:
        concept = run.concept(chance.choice(ids))
        items = [item for itemset in concept.partial_order.vertices for item in itemset]
        yield {
            "id": concept.id,
            "other": chance.choice(ids),
            "ids": [concept.id],
            "pathway": chance.choice(run.pathways()).id,
            "sequence": chance.choice(database.cases),
            "a": items[0],
            "b": items[-1],
            "items": items[-2:],
            "patterns": concept.patterns,
            "sequences": [database[chance.randrange(len(database))]],
            "most_specific": True,
            "min_size": len(concept.partial_order.vertices),
            "max_support": concept.support,
        }


def time_queries(address, given, database, repeats):
    """As a client sees them: from sending the statement to having fetched every row."""
    auth = (address.username, address.password)
    quiet = {"telemetry_disabled": True, "notifications_min_severity": "OFF"}
    with neo4j.GraphDatabase.driver(address.uri, auth=auth, **quiet) as driver:
        session = driver.session(database=address.database)

        def milliseconds(query, values):
            values = values | {"run": RUN_OF.get(query.name, "run")}
            bound = query.bind({name: values.get(name) for name in query.parameters})
            return 1000 * time_call(lambda: list(session.run(query.text, bound)))

        print_row("Query", "Median ms", "Slowest ms")
        for query in library().values():
            times = [milliseconds(query, next(given)) for _ in range(repeats + 5)][5:]
            print_row(query.name, round(statistics.median(times)), round(max(times)))
        for name in ("before", "in_range", "unordered", "with_items"):
            first = library()[name].first(100)
            times = [milliseconds(first, next(given)) for _ in range(20)][5:]
            print_row(f"{name}, 100 rows", round(statistics.median(times)), round(max(times)))
        values, query = next(given), library()["compatible"]
        sample = random.Random(0).sample(range(len(database)), min(len(database), 300))
        times = [milliseconds(query, values | {"sequences": [database[n]]}) for n in sample]
        title = f"compatible, for {len(sample):,} stored sequences"
        print_row(title, round(statistics.median(times)), round(max(times)))
        print(f"{sum(time > 1000 for time in times)} of those took over a second.")


def write_mutants(database, count, path, chance):
    """New sequences, nearly all different: stored ones with three events moved or repeated."""
    with path.open("w") as file:
        file.writelines(f"@ITEM={code}={name}\n" for code, name in enumerate(database.names))
        code_of = {name: str(code) for code, name in enumerate(database.names)}
        for _ in range(count):
            events = list(database[chance.randrange(len(database))])
            for _ in range(3 if events else 0):
                event = events[chance.randrange(len(events))]
                if chance.random() < 0.5:
                    events.remove(event)
                events.insert(chance.randint(0, len(events)), event)
            file.write("".join(" ".join(map(code_of.get, e)) + " -1 " for e in events) + "-2\n")


def time_commands(run, database, folder, formats, skipped, chance):
    new, id = folder / "new.spmf", run.summary()[0].id
    write_mutants(database, 100_000, new, chance)
    commands = {
        "list": ["list"],
        "summary": ["summary", "run"],
        "query successors": ["query", "successors", "-p", "run=run", "-p", f"id={id}"],
        "match --sequence": ["match", "run", "--sequence", str(next(run.patterns()))],
        "match --file, 100,000 sequences": ["match", "run", "--file", new, "--format", "json"],
        "show --out .svg": ["show", "run", id, "--out", folder / "out.svg"],
        "rules --out .csv": ["rules", "run", "--out", folder / "out.csv"],
        "report": ["report", "run", "--out", folder / "out.html"],
    }
    for format in formats:
        commands[f"export .{format}"] = ["export", "run", "--out", folder / f"out.{format}"]
    commands["backup"] = ["backup", "data", "--out", folder / "backup"]
    commands["restore --replace"] = ["restore", folder / "backup", "--replace"]
    commands["drop"] = ["drop", "run"]
    print_row("Python: list(run.concepts()[:5000])", time_call(list, run.concepts()[:5000]))
    for title, arguments in commands.items():
        if arguments[0] not in skipped:
            taken = measure(product(*arguments))
            print_row(title, taken[0] if taken else "failed")


def store_others(repository, database, support):
    """Runs for the queries that need classes, generators, stored rules or a model."""
    labelled = database.with_column("label", ["ab"[n % 2] for n in range(len(database))])
    repository.mine(labelled, 3 * support, name="labelled", run="extra", with_generators=True)
    repository.rules("extra", 1, store=True)
    repository.fit("labelled", "20%", run="model", rounds=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("support")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--formats", nargs="*", default=["jsonl", "parquet", "graphml"])
    parser.add_argument("--skip", nargs="*", default=[], help="commands, such as restore")
    arguments = parser.parse_args()
    database, chance = patterngraph.read(arguments.file), random.Random(0)
    with scratch_server() as server, patterngraph.Repository() as repository:
        seconds = time_call(repository.mine, database, arguments.support, name="data", run="run")
        run = repository.run("run")
        print(f"{database}; {run!r}, mined and stored in {seconds:.1f} s")
        store_others(repository, database, run.min_support)
        time_queries(server.address, examples(run, database, chance), database, arguments.repeats)
        with tempfile.TemporaryDirectory() as folder:
            time_commands(run, database, Path(folder), arguments.formats, arguments.skip, chance)


if __name__ == "__main__":
    main()
