import json

from tests.examples import ORDERS
from tests.graphs import content


def test_findings_are_stored_by_question_backed_up_and_go_with_their_run(
    repository, cli, cypher, tmp_path
):
    repository.mine(ORDERS, "20%", run="r")
    for _ in range(2):
        printed = cli("why", "r", "--reaches", "Cancelled", "--store", "--format", "json").stdout
    others = repository.why("r", by="events > 7", class_="yes", store=True)
    stored = repository.query("findings", run="r")
    expected = [*others.rows(), *json.loads(printed)]
    assert [row["sentence"] for row in stored] == [row["sentence"] for row in expected]
    assert stored[len(others)]["has"] == ['"Reminder sent"']

    repository.mine(ORDERS, "20%", run="r")
    before = content(cypher)
    repository.backup("orders", tmp_path / "backup")
    repository.restore(tmp_path / "backup", replace=True)
    assert content(cypher) == before
    assert "findings of run 'r' go with it" in cli("mine", "orders", "--run", "r").stderr
    assert not cypher("MATCH (finding:Finding) RETURN finding")
    assert "give the run" in cli("why", ORDERS, "--by", "events > 7", "--store", fails=True).stderr


def test_a_job_that_replaces_a_run_says_what_is_new(cli, tmp_path):
    assert "last mined" not in cli("mine", ORDERS, "--run", "r").stdout
    lines = [
        f"new-{case},{step},2024-06-01 1{hour}:00:00\n"
        for case in range(13)
        for hour, step in enumerate(["Order placed", *["Fraud check"] * (case < 8), "Cancelled"])
    ]
    (more := tmp_path / "more.csv").write_text("Case ID,Activity,Timestamp\n" + "".join(lines))
    job = "mine", more, "--name", "orders", "--append", "--run", "r"
    assert "Fraud check is new: in 2% of the cases (8)" in cli(*job).stdout.split("last mined")[1]
    assert "last mined" not in cli(*job).stdout
    assert json.loads(cli("compare", "r", more, "--format", "json").stdout)[0]["kind"] == "activity"
