"""Properties that a stored node may lack, filled in with what their absence means."""

from patterngraph.tables import Row


def complete_version(version: Row) -> Row:
    # No digest tells what `unfinished` stands for, so no input counts as the same.
    awaited = "unknown" if version.get("unfinished") else None
    absent: Row = {"digest": None, "time_unit": None, "awaited_digest": awaited, "unfinished": []}
    version = absent | {"total_weight": version["sequences"]} | version
    if "has_intervals" not in version:
        version |= {"has_intervals": False, "predates_intervals": not version.get("lifecycle")}
    if version.get("has_times") and not version["time_unit"]:
        # Numbers stay numbers in what is appended, even if they could be taken for dates.
        version["time_kinds"] = version.get("time_kinds") or ["number"]
    return version


def complete_run(run: Row) -> Row:
    absent = {"options": "{}", "classes": [], "class_sizes": [], "has_predicates": False}
    return absent | {"revision": run.get("uid")} | run


def complete_inputs(inputs: list[str] | None, version: Row) -> list[str]:
    """Where they were not recorded, the version's own fingerprint stands for them."""
    return inputs or [version["digest"] + str(version["has_case_ids"]).lower()]


def has_column(version: Row, name: str) -> bool:
    """A version says nothing of a case column that came after it."""
    return bool(version.get(f"has_{name}s"))
