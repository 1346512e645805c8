import json
import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from patterngraph import Repository, ServerError
from patterngraph.store import jars
from patterngraph.store.local import LocalServer
from tests.conftest import command, run_command
from tests.examples import ORDERS


def test_it_is_private_and_reports_to_nobody(local_server):
    process, address = local_server.process(), local_server.address
    sockets = process.net_connections("inet")
    assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets} == {"127.0.0.1"}
    assert {s.laddr.port for s in sockets} == set(local_server.ports)
    assert local_server.password_file.stat().st_mode & 0o077 == 0
    assert local_server.folder.stat().st_mode & 0o077 == 0
    assert address.password not in " ".join(process.cmdline()) + repr(address)
    with Repository(address.uri, password=address.password) as repository:
        rows = repository._connection.read("SHOW SETTINGS YIELD name, value")
    settings = {row["name"]: row["value"] for row in rows}
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"


def test_from_first_use_to_restart(tmp_path):
    server, environment = LocalServer(tmp_path / "a home"), dict(os.environ)
    environment["PATTERNGRAPH_HOME"] = str(tmp_path / "a home")
    cli = partial(run_command, env=environment)

    def status():
        return json.loads(cli("server", "status", "--format", "json").stdout)[0]

    try:
        cli("mine", "typo", fails=True)
        assert (status()["status"], list(tmp_path.iterdir())) == ("stopped", [])
        jobs = [
            subprocess.Popen(command("mine", ORDERS, "--run", run), env=environment) for run in "ab"
        ]
        assert [job.wait() for job in jobs] == [0, 0]
        first = status()
        cli("server", "start")
        assert status() == first
        cli("server", "stop")
        assert status()["status"] == "stopped"
        rows = json.loads(cli("list", "--format", "json").stdout)
        assert [row["name"] for row in rows] == ["orders", "a", "b"]
    finally:
        server.stop()


def test_a_stale_process_number_is_not_taken_for_the_server(tmp_path):
    server = LocalServer(tmp_path)
    server.folder.mkdir()
    (server.folder / "state.json").write_text(json.dumps({"pid": os.getpid()}))
    assert not server.stop()


def test_a_jar_with_the_wrong_checksum_is_not_kept(tmp_path, monkeypatch):
    (tmp_path / "mirror/g/a/1").mkdir(parents=True)
    (tmp_path / "mirror/g/a/1/a-1.jar").write_bytes(b"not the jar")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("PATTERNGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        with pytest.raises(ServerError, match="wrong checksum"):
            jars._fetch(tmp_path, "g:a:1", "0" * 64)
        shutil.rmtree(tmp_path / "partial")
        with pytest.raises(ServerError, match="Could not fetch g:b:1"):
            jars._fetch(tmp_path, "g:b:1", "0" * 64)
        mirror.shutdown()
    assert not list(tmp_path.glob("*.jar"))
