"""Writing a backup into a repository, with the writers that store any dataset and run."""

import secrets
from functools import partial
from typing import NamedTuple

from patterngraph.errors import ConflictError
from patterngraph.store import catalog
from patterngraph.store.backup.additions import restore_additions
from patterngraph.store.backup.archive import Archive, portable
from patterngraph.store.backup.checks import check_database, check_result, require
from patterngraph.store.changes.drafts import Change
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.content import Content
from patterngraph.store.datasets.keeping import keep_for_cases
from patterngraph.store.datasets.shaped import write_shaped
from patterngraph.store.datasets.versions import database_of, write_version
from patterngraph.store.legacy.properties import complete_run, complete_version
from patterngraph.store.runs.findings import write_findings
from patterngraph.store.runs.read import result_of
from patterngraph.store.runs.rules import write_rule_table
from patterngraph.store.runs.write import replace_run, write_run
from patterngraph.store.shapes.run import RULE_SET, run_shape
from patterngraph.store.shapes.version import version_shape


class Restoration(NamedTuple):
    archive: Archive
    name: str
    run_prefix: str
    replace: bool

    @property
    def run_names(self) -> list[str]:
        return [self.run_prefix + name for name in self.archive.head["runs"]]

    def check(self, connection: Connection) -> list[str]:
        """The runs that would go. Raises if anything would that the backup does not replace."""
        dataset = catalog.find_dataset(connection, self.name)
        if dataset and not self.replace:
            raise ConflictError(
                f"Dataset {self.name!r} exists. Add --replace, or choose another --name."
            )
        own = dataset["runs"] if dataset else []
        if extra := sorted({*own} - {*self.run_names}):
            raise ConflictError(
                f"Dataset {self.name!r} has runs that the backup lacks: {', '.join(extra)}. "
                "Drop them first, or choose another --name."
            )
        if taken := [n for n in self.run_names if n not in own and catalog.find_run(connection, n)]:
            raise ConflictError(
                f"Another dataset has runs with the names of the backup's: {', '.join(taken)}. "
                "Add --run-prefix TEXT."
            )
        return list(own)

    def store(self, change: Change) -> None:
        replaced = {
            name: catalog.find_run(change.connection, name)
            for name in self.check(change.connection)
        }
        dataset = catalog.find_dataset(change.connection, self.name)
        archive, head, family = self.archive, self.archive.head, secrets.token_hex(6)
        for name in replaced:
            catalog.retire_run(change, name)
        catalog.release_versions(change, self.name, family)
        versions, runs, current = {}, [], None
        owners = {"dataset": (f"dataset:{self.name}", "")}  # the latest: its key and its members'
        for part in archive.parts():
            if "version" in part:
                version = complete_version(properties := portable(part["version"]))
                content = Content(database_of(version, archive.tables(version_shape(version))))
                check_database(content.database)
                if shaped := version.get("is_shaped") and version["digest"]:
                    require(current == head["current"])  # they come last
                    uid = write_shaped(change, self.name, content, family, properties)
                else:
                    current, inputs = version["number"], head["inputs"]
                    uid = write_version(change, self.name, content, family, inputs, properties)
                    if dataset and current == head["current"]:
                        keep = partial(keep_for_cases, change, dataset["version"], uid)
                        change.last_steps.insert(0, keep)
                versions[version["number"], shaped] = uid, content.database
                owners["version"] = uid, family
            elif "run" in part:
                run = complete_run(properties := portable(part["run"]))
                name = self.run_prefix + run["name"]
                version_uid, database = versions[part["mined_from"], part.get("shaped")]
                tables = archive.tables(run_shape(run))
                check_result(result := result_of(run, tables, database))
                uid = write_run(change, result)
                if "findings" in tables.shape:
                    write_findings(change.writer, uid, tables.pages("findings"))
                replace_run(change, name, uid, version_uid, properties, replaced.get(name))
                runs.append({"name": name, "uid": uid})
                owners["run"] = f"run:{name}", uid
            elif "rules" in part:
                pages = archive.tables(RULE_SET).pages("rules")
                owners["rules"] = (uid := write_rule_table(change, runs[-1], pages, None)), uid
            else:
                archive.tables({})
                restore_additions(change, part["additions"], *owners[part["of"]])
        require([run["name"] for run in runs] == self.run_names)  # only those were checked
        require(current == head["current"])
